// Showing an error or a warning, with its place and the choices that would mend it.

import { capitalised, make } from "./dom.js";
import type { Choice, Problem, Remedy, Settings } from "./protocol.js";
import { blanks, describe, labelOf, type Options } from "./settings.js";

/** What the buttons of a problem act on. */
type Controls = Pick<Options, "choose" | "reveal">;

/** A problem that the page itself has found. */
export function plainProblem(message: string): Problem {
  return { message, remedies: [] };
}

/** An option that was set for an earlier input may be the cause, so each can be cleared where the problem is shown. */
export function blamingOptions(problem: Problem, settings: Settings): Problem {
  const isOffered = (name: string): boolean =>
    problem.remedies.some(({ choices }) => choices.some((choice) => choice[name] === ""));
  const names = Object.keys(settings).filter((name) => !["rules", "malformed"].includes(name) && !isOffered(name));
  if (names.length === 0) return problem;
  const remedy = { advice: "an option that is set may not suit it", choices: names.map((name) => blanks([name])) };
  return { ...problem, remedies: [remedy, ...problem.remedies] };
}

/** The library quotes with backticks, and names its manual by a path. */
function prose(text: string): (Node | string)[] {
  return text.split(/(`[^`]*`|docs\/formats\.md)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return make("code", {}, part.slice(1, -1) || "(empty)");
    return make("a", { href: "formats.txt", target: "_blank" }, "the manual");
  });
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
function offer(choice: Choice, controls: Controls): HTMLElement {
  const names = Object.keys(choice);
  const labels = names.map(labelOf).join("; ");
  if (!isComplete(choice)) return make("button", { onclick: () => controls.reveal(names) }, `Options: ${labels}`);
  const isBlank = Object.values(choice).every((value) => value === "");
  return make("button", { onclick: () => controls.choose(choice) }, isBlank ? `Unset “${labels}”` : describe(choice));
}

/** The library's advice runs on into a flag, as in "if it is a game, give". Here buttons follow it. */
function leadIn(advice: string): string {
  const lead = advice.replace(/(^|,? )((so |or )?drop|give|with|in|correct)$/, "");
  return lead && `${lead}:`;
}

function remedyView({ advice, choices }: Remedy, controls: Controls): HTMLElement {
  const words = prose(capitalised(choices.length > 0 ? leadIn(advice) : advice));
  const buttons = choices.map((choice) => offer(choice, controls));
  return make("p", { className: "row" }, make("span", {}, ...words), ...buttons);
}

export function problemView(
  { message, place, remedies, file }: Problem,
  controls: Controls,
  unit = "Line",
): HTMLElement {
  const where = [file, place && `${unit} ${place.line.toLocaleString("en")}`, place?.column && `column ${place.column}`]
    .filter(Boolean)
    .join(", ");
  const cause = where ? [make("strong", {}, `${where}: `), ...prose(message)] : prose(capitalised(message));
  const view = make("div", { className: "problem" }, make("p", {}, ...cause));
  if (place?.text) view.append(excerpt(place.text, place.before));
  view.append(...remedies.map((remedy) => remedyView(remedy, controls)));
  return view;
}
