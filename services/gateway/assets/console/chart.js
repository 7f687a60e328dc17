// Lines over time.

import { el, fill } from "../common/dom.js";
import { count, locale } from "../common/format.js";
import { t } from "../common/language.js";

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

/** @param {Element} into @param {any} traffic As the API gives it. @param {any} sale */
export function drawTraffic(into, traffic, sale) {
  const [accepted, refused] = [traffic.accepted, traffic.refused].map((counts) =>
    counts.map((each) => each / traffic.step_secs),
  );
  const label = t("admin-chart-peak", {
    accepted: count(Math.max(...accepted)),
    refused: count(Math.max(...refused)),
  });
  drawLines(into, traffic, { refused, accepted }, label, sale);
}

/**
 * @param {Element} into @param {{from: string, step_secs: number}} steps
 * @param {Record<string, number[]>} lines By their class. @param {string} label @param {any} sale
 */
export function drawLines(
  into,
  { from, step_secs },
  lines,
  label,
  { sold_out_at: soldOutAt, time_zone: timeZone },
) {
  const top = roundUp(Math.max(...Object.values(lines).flat()));
  const steps = lines.accepted.length - 1;
  const spanMs = 1000 * step_secs * steps;
  const x = (index) => (index * WIDTH) / steps;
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
  for (const [name, values] of Object.entries(lines)) {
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

  const format =
    spanMs > 86400000 ? { dateStyle: "short", timeStyle: "short" } : { timeStyle: "medium" };
  const time = (share) =>
    new Date(Date.parse(from) + share * spanMs).toLocaleString(locale(), { ...format, timeZone });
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
