// Inline in every page. During an upgrade, a request may reach a gateway of the release before,
// which lacks this release's files. The next try may reach another one.
{
  const later = (tries, retry) =>
    tries < 8 && setTimeout(() => retry(tries + 1), 2 ** tries * (150 + Math.random() * 100));
  const onError = ({ target, message }) => {
    if (target.rel === "stylesheet") {
      later(target.tries ?? 0, (tries) =>
        target.replaceWith(Object.assign(target.cloneNode(), { tries })),
      );
    } else if (target.type === "module" || /\bimport(ed|ing)\b/i.test(message)) {
      // A page that the server wrote in full needs no script, and may be the answer to a form.
      if ("language" in document.documentElement.dataset) return;
      // A browser never asks again for a module that failed. What did arrive stays in its cache.
      later(history.state?.tries ?? 0, (tries) => {
        history.replaceState({ tries }, "");
        location.reload();
      });
    }
  };
  addEventListener("error", onError, true);
}
