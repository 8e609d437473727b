// The ways to read an input, as a form and as buttons.

import { make } from "./dom.js";
import type { Settings } from "./protocol.js";

/** A setting's label, and then either an example of its text or each of its values in words. */
const FIELDS: Record<string, [string, string | Record<string, string>]> = {
  rules: ["Rules", { lines: "lines alone", "x-first": "legal games that X opens", "any-first": "any legal game" }],
  malformed: ["Unreadable records", { skip: "leave out", invalid: "count as invalid", stop: "stop at the first" }],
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
  game: ["Column that names the game", "game_id"],
  planes: ["Order of planes", "empty,o,x"],
  relative: ["Marks", { "": "X and O", on: "the mover's and the other's" }],
  extract: ["Prose", { "": "none", on: "find the games in it" }],
};

export function describe(settings: Settings): string {
  const words = Object.entries(settings).map(([name, value]) => {
    const [label, values] = FIELDS[name] ?? [name, ""];
    return `${label}: ${(typeof values === "object" && values[value]) || value}`;
  });
  return words.join("; ");
}

/** Messages name the command's flags, so each field shows its own. */
export function addFields(form: HTMLFormElement): void {
  for (const [name, [label, values]] of Object.entries(FIELDS)) {
    const control =
      typeof values === "string"
        ? make("input", { name, type: "text", placeholder: `such as ${values}`, spellcheck: false })
        : make(
            "select",
            { name },
            ...Object.entries(values).map(([value, words]) => new Option(words, value, value === "", value === "")),
          );
    form.append(
      make(
        "label",
        { className: "field" },
        make("span", {}, `${label} `, make("code", { className: "note" }, `--${name}`)),
        control,
      ),
    );
  }
}

export function settingsOf(form: HTMLFormElement): Settings {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== "")) as Settings;
}

export function fill(form: HTMLFormElement, settings: Settings): void {
  for (const [name, value] of Object.entries(settings)) {
    (form.elements.namedItem(name) as HTMLInputElement).value = value;
  }
}
