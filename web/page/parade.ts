// Boards that go by at their own pace. The count never waits for them, so of a large file most are not shown.

import { smallBoard } from "./board.js";
import { byId } from "./dom.js";
import type { Board } from "./protocol.js";

const IN_VIEW = 6;
const MOST_KEPT = 1000;

const strip = byId("parade");
let boards: Board[] = [];
/** How many of them have gone by. */
let shown = 0;
let isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
let timer: number | undefined;

const hasEnded = (): boolean => shown === boards.length;

function label(): void {
  byId("pause").textContent = hasEnded() ? "Play again" : isPaused ? "Play" : "Pause";
}

function advance(): void {
  const board = boards[shown];
  if (!board) return;
  shown += 1;
  strip.append(smallBoard(board));
  if (strip.childElementCount > IN_VIEW) strip.firstElementChild?.remove();
  label();
}

function pace(): void {
  clearInterval(timer);
  timer = isPaused ? undefined : setInterval(advance, 1000 / byId<HTMLInputElement>("speed").valueAsNumber);
  label();
}

export function addToParade(more: Board[]): void {
  boards.push(...more.slice(0, MOST_KEPT - boards.length));
  while (strip.childElementCount < IN_VIEW && !hasEnded()) advance();
  label();
}

export function clearParade(): void {
  boards = [];
  shown = 0;
  strip.replaceChildren();
}

export function startParade(): void {
  byId("speed").oninput = pace;
  byId("pause").onclick = (): void => {
    isPaused = !isPaused && !hasEnded();
    if (hasEnded()) {
      shown = 0;
      strip.replaceChildren();
      advance();
    }
    pace();
  };
  pace();
}
