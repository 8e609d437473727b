// Showing an error or a warning, with its place and the choices that would mend it.

import { capitalised, make } from "./dom.js";
import type { Problem, Settings } from "./protocol.js";
import { describe } from "./settings.js";

export function problemView(
  { message, place, remedies }: Problem,
  choose: (choice: Settings) => void,
  unit = "Line",
): HTMLElement {
  const view = make("div", { className: "problem" });
  if (place) {
    const where = `${unit} ${place.line.toLocaleString("en")}${place.column ? `, column ${place.column}` : ""}: `;
    view.append(make("p", {}, make("strong", {}, where), message));
    if (place.excerpt) view.append(make("pre", {}, place.excerpt));
  } else {
    view.append(make("p", {}, capitalised(message)));
  }
  for (const { advice, choices } of remedies) {
    const buttons = choices.map((choice) => make("button", { onclick: () => choose(choice) }, describe(choice)));
    view.append(make("p", { className: "row" }, capitalised(advice), ...buttons));
  }
  return view;
}
