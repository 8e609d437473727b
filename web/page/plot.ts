// Speed against size, with both axes logarithmic.

import { make } from "./dom.js";
import type { Speed } from "./protocol.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [40, 310, 10, 180];
export const compact = new Intl.NumberFormat("en", { notation: "compact" });

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** The powers of ten around `values`, and where a value lies between `from` and `to`. */
function axis(values: number[], from: number, to: number): { ticks: number[]; place: (value: number) => number } {
  const [low, high] = [Math.floor(Math.log10(Math.min(...values))), Math.floor(Math.log10(Math.max(...values))) + 1];
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, step) => 10 ** (low + step)),
    place: (value) => from + ((to - from) * (Math.log10(value) - low)) / (high - low),
  };
}

export function plot(title: string, speeds: Speed[], gpuName: string): HTMLElement {
  const across = axis(
    speeds.map((speed) => speed.boards),
    LEFT,
    RIGHT,
  );
  const up = axis(
    speeds.map((speed) => speed.perSecond),
    BOTTOM,
    TOP,
  );
  const picture = shape("svg", {
    viewBox: "0 0 360 200",
    class: "plot",
    role: "img",
    "aria-label": `${title}. The report has the figures.`,
  });
  for (const tick of up.ticks) {
    const y = up.place(tick);
    picture.append(
      shape("line", { x1: LEFT, x2: RIGHT, y1: y, y2: y }),
      shape("text", { x: LEFT - 5, y: y + 4, "text-anchor": "end" }, compact.format(tick)),
    );
  }
  for (const tick of across.ticks) {
    picture.append(
      shape("text", { x: across.place(tick), y: BOTTOM + 16, "text-anchor": "middle" }, compact.format(tick)),
    );
  }
  for (const [on, look] of [
    ["gpu", "x"],
    ["cpu", "o"],
  ] as const) {
    const points = speeds
      .filter((speed) => speed.on === on)
      .map((speed) => ({ cx: across.place(speed.boards), cy: up.place(speed.perSecond) }));
    const last = points.at(-1);
    if (!last) continue;
    const line = shape("polyline", { points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
    const name = shape("text", { x: last.cx + 7, y: last.cy + 4 }, on === "gpu" ? gpuName : "CPU");
    picture.append(
      shape("g", { class: look }, line, name, ...points.map((point) => shape("circle", { ...point, r: 3 }))),
    );
  }
  return make("figure", {}, make("figcaption", { className: "note" }, title), picture);
}
