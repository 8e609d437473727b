// The ways to read an input, as a form and as buttons.

import { make } from "./dom.js";
import type { Settings } from "./protocol.js";

/** A setting's label, and then either an example of its text or each of its values in words. */
type Field = [string, string | Record<string, string>];

const FIELDS: Record<string, Field> = {
  rules: ["Rules", { "": "lines alone", "x-first": "legal games that X opens", "any-first": "any legal game" }],
  malformed: ["Unreadable records", { "": "stop at the first", skip: "leave out", invalid: "count as invalid" }],
  format: [
    "Format",
    {
      "": "detect",
      grid: "grids",
      line: "a board a line",
      moves: "move lists",
      table: "table",
      json: "JSON",
      npy: "NumPy",
      "move-rows": "a row a move",
    },
  ],
  notation: ["Records", { "": "detect", boards: "boards", moves: "moves" }],
  base: ["Moves count", { "": "detect", 0: "from 0", 1: "from 1" }],
  header: ["First row", { "": "detect", yes: "a header", no: "a record" }],
  columns: ["Columns", "board"],
  cells: ["Numbers for X, O and empty", "1,-1,0"],
  pad: ["Padding after the moves", "-1"],
  empty: ["An empty move list", { "": "is a game of no moves", malformed: "cannot be read" }],
  game: ["Column that names the game", "game_id"],
  ply: ["Column that counts the moves", "ply"],
  opener: ["Who opens (x, o or a column)", "x"],
  mover: ["Whose turn (x, o or a column)", "to_move"],
  eos: ["Token that ends a list", "</s>"],
  delimiter: ["Delimiter", "tab"],
  quoting: ["Quotes", { "": "detect", standard: "as in RFC 4180", loose: "as programs print them", none: "are text" }],
  planes: ["Order of planes", "empty,o,x"],
  relative: ["Marks", { "": "X and O", on: "the viewer's and the other's" }],
  extract: ["Prose", { "": "none", on: "find the games in it" }],
};

export function labelOf(name: string): string {
  return FIELDS[name]?.[0] ?? name;
}

export function describe(settings: Settings): string {
  const words = Object.entries(settings).map(([name, value]) => {
    const [label, values] = FIELDS[name] ?? [name, ""];
    return `${label}: ${(typeof values === "object" && values[value]) || value || "none"}`;
  });
  return words.join("; ");
}

function field(name: string, [label, values]: Field): HTMLElement {
  const option = ([value, words]: [string, string]): HTMLOptionElement =>
    new Option(words, value, value === "", value === "");
  const control =
    typeof values === "string"
      ? make("input", { name, type: "text", placeholder: `such as ${values}`, spellcheck: false })
      : make("select", { name }, ...Object.entries(values).map(option));
  return make("label", { className: "field" }, label, control);
}

export function blanks(names: string[]): Settings {
  return Object.fromEntries(names.map((name) => [name, ""]));
}

export function withoutBlanks(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== ""));
}

/** The form holds every setting. What the user typed lasts. What a button set answers a doubt about one input only. */
export class Options {
  readonly #answered = new Set<string>();
  readonly #form: HTMLFormElement;
  readonly #summary: HTMLElement;
  readonly #onChange: (names: string[]) => void;

  /** `summary` shows whatever is set, since the form may be folded away. */
  constructor(form: HTMLFormElement, summary: HTMLElement, onChange: (names: string[]) => void) {
    [this.#form, this.#summary, this.#onChange] = [form, summary, onChange];
    form.append(...Object.entries(FIELDS).map(([name, looks]) => field(name, looks)));
    // `change` would come as the field is left, and take away the button that is being clicked.
    form.oninput = ({ target }): void => {
      const { name } = target as HTMLInputElement;
      this.#answered.delete(name);
      onChange([name]);
    };
  }

  get settings(): Settings {
    return withoutBlanks(Object.fromEntries(new FormData(this.#form)) as Settings);
  }

  /** The names of those that buttons set. */
  get answered(): string[] {
    return [...this.#answered].filter((name) => name in this.settings);
  }

  /** The settings for the next reading, which are then shown. */
  take(): Settings {
    const { settings } = this;
    const names = Object.keys(settings);
    const reset = make("button", { onclick: () => this.choose(blanks(names)) }, "Reset");
    this.#summary.replaceChildren(...(names.length > 0 ? [describe(settings), reset] : []));
    return settings;
  }

  /** Does what a button offers. That button is about to go, so the focus moves to what it did. */
  choose(choice: Settings): void {
    this.#fill(choice);
    for (const name of Object.keys(choice)) this.#answered.add(name);
    this.#onChange(Object.keys(choice));
    this.#summary.focus();
  }

  /** Clears what buttons set, for another input. */
  forgetAnswers(): void {
    this.#fill(blanks([...this.#answered]));
    this.#answered.clear();
  }

  /** Opens the form at the first of these settings. */
  reveal([name]: string[]): void {
    this.#form.closest("details")?.setAttribute("open", "");
    this.#control(name ?? "")?.focus();
  }

  /** Replaces every setting, and gives those that the form cannot hold. */
  replace(settings: Settings, answered: string[]): Settings {
    this.#form.reset();
    this.#answered.clear();
    for (const name of answered) this.#answered.add(name);
    this.#fill(settings);
    return Object.fromEntries(Object.entries(settings).filter(([name, value]) => this.#control(name)?.value !== value));
  }

  #fill(settings: Settings): void {
    for (const [name, value] of Object.entries(settings)) {
      const control = this.#control(name);
      if (control) control.value = value;
    }
  }

  #control(name: string): HTMLInputElement | null {
    return this.#form.elements.namedItem(name) as HTMLInputElement | null;
  }
}
