// Accepted and refused purchases a second, as lines over time.

import { el, fill } from "../common/dom.js";
import { count } from "../common/format.js";

const [WIDTH, HEIGHT] = [1000, 200];

function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/** The next round figure, and one whose half is whole. */
function roundUp(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return [2, 4, 6, 8, 10].find((factor) => factor * power >= most) * power;
}

/** @param {Element} into @param {any} traffic As the API gives it. @param {string | null} soldOutAt @param {string} timeZone */
export function drawChart(into, { from, step_secs, accepted, refused }, soldOutAt, timeZone) {
  const rates = Object.entries({ refused, accepted }).map(([name, counts]) => [
    name,
    counts.map((each) => each / step_secs),
  ]);
  const peaks = rates.map(([, values]) => Math.max(...values));
  const top = roundUp(Math.max(...peaks));
  const spanMs = 1000 * step_secs * (accepted.length - 1);
  const x = (index) => (index * WIDTH) / (accepted.length - 1);

  const label = `At the peak, ${count(peaks[1])} accepted and ${count(peaks[0])} refused a second`;
  const plot = shape("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  });
  plot.append(
    shape("path", {
      class: "grid",
      d: `M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`,
    }),
  );
  for (const [name, values] of rates) {
    const points = values
      .map((value, index) => `${x(index)},${HEIGHT - (value / top) * HEIGHT}`)
      .join(" ");
    plot.append(
      shape("polygon", { class: name, points: `0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}` }),
    );
    plot.append(shape("polyline", { class: name, points }));
  }
  const soldOutX = ((Date.parse(soldOutAt) - Date.parse(from)) / spanMs) * WIDTH;
  if (soldOutX >= 0 && soldOutX <= WIDTH)
    plot.append(shape("path", { class: "sold-out", d: `M${soldOutX} 0V${HEIGHT}` }));

  const time = (share) =>
    new Date(Date.parse(from) + share * spanMs).toLocaleTimeString("en-GB", { timeZone });
  const axis = (name, labels) =>
    el(
      `div.${name}`,
      { "aria-hidden": "true" },
      labels.map((text) => el("span", {}, text)),
    );
  fill(
    into,
    axis("y-axis", [top, top / 2, 0].map(count)),
    plot,
    axis("x-axis", [0, 0.5, 1].map(time)),
  );
}
