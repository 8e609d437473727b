// The game and its settings, in the part of the address after `#`.

import type { Settings } from "./protocol.js";

/** `game` is the text, so the setting of that name goes by another. */
const GAME_COLUMN = "game-column";
const OWN = "own.";

export interface Shared {
  game: string;
  /** Those of the form. */
  settings: Settings;
  /** The names of those among them that a button set. */
  answered: string[];
  /** Those that go with a text which the page wrote, and override the form's. */
  own: Settings;
}

export function writeAddress({ game, settings, answered, own }: Shared): void {
  const parts = new URLSearchParams({ game });
  for (const [name, value] of Object.entries(settings)) parts.set(name === "game" ? GAME_COLUMN : name, value);
  for (const [name, value] of Object.entries(own)) if (value !== (settings[name] ?? "")) parts.set(OWN + name, value);
  if (answered.length > 0) parts.set("answered", answered.join(" "));
  history.replaceState(null, "", `#${parts}`);
}

export function readAddress(): Shared | undefined {
  const { game, answered, ...parts } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (game === undefined) return undefined;
  const shared: Shared = { game, settings: {}, answered: answered?.split(" ") ?? [], own: {} };
  for (const [name, value] of Object.entries(parts)) {
    if (name.startsWith(OWN)) shared.own[name.slice(OWN.length)] = value;
    else shared.settings[name === GAME_COLUMN ? "game" : name] = value;
  }
  return shared;
}
