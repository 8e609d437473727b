// Showing an error or a warning, with its place and the choices that would mend it.

import { capitalised, make } from "./dom.js";
import type { Choice, Problem, Remedy, Settings } from "./protocol.js";
import { describe, labelOf, type Options } from "./settings.js";

/** A problem that the page itself has found. */
export function plainProblem(message: string): Problem {
  return { message, remedies: [] };
}

/** The fault is marked in the text, since a caret beneath it would part from it where the line wraps. */
function excerpt(text: string, before?: number): HTMLElement {
  if (before === undefined) return make("pre", {}, text);
  const letters = [...text];
  const [start, rest] = [letters.slice(0, before).join(""), letters.slice(before + 1).join("")];
  return make("pre", {}, start, make("mark", {}, letters[before] ?? " "), rest);
}

function isComplete(choice: Choice): choice is Settings {
  return !Object.values(choice).includes(null);
}

/** Its button makes the choice, or else leads to the control where the user makes it. */
function offer(choice: Choice, options: Options): HTMLElement {
  if (isComplete(choice)) return make("button", { onclick: () => options.choose(choice) }, describe(choice));
  const names = Object.keys(choice);
  return make("button", { onclick: () => options.reveal(names) }, `Options: ${names.map(labelOf).join("; ")}`);
}

function remedyView({ advice, choices }: Remedy, options: Options): HTMLElement {
  return make("p", { className: "row" }, capitalised(advice), ...choices.map((choice) => offer(choice, options)));
}

export function problemView({ message, place, remedies, file }: Problem, options: Options, unit = "Line"): HTMLElement {
  const where = [file, place && `${unit} ${place.line.toLocaleString("en")}`, place?.column && `column ${place.column}`]
    .filter(Boolean)
    .join(", ");
  const cause = where ? [make("strong", {}, `${where}: `), message] : [capitalised(message)];
  const view = make("div", { className: "problem" }, make("p", {}, ...cause));
  if (place?.text) view.append(excerpt(place.text, place.before));
  view.append(...remedies.map((remedy) => remedyView(remedy, options)));
  return view;
}
