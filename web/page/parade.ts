// Boards that go by at their own pace. The count never waits for them, so of a large file most are not shown.

import { smallBoard } from "./board.js";
import { byId } from "./dom.js";
import type { Board } from "./protocol.js";

const IN_VIEW = 6;
const MOST_WAITING = 300;

const strip = byId("parade");
let waiting: Board[] = [];
let isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
let timer: number | undefined;

function advance(): void {
  const board = waiting.shift();
  if (board) strip.append(smallBoard(board));
  if (strip.childElementCount > IN_VIEW) strip.firstElementChild?.remove();
}

function pace(): void {
  clearInterval(timer);
  timer = isPaused ? undefined : setInterval(advance, 1000 / byId<HTMLInputElement>("speed").valueAsNumber);
  byId("pause").textContent = isPaused ? "Play" : "Pause";
}

export function addToParade(boards: Board[]): void {
  waiting = [...waiting, ...boards].slice(-MOST_WAITING);
  while (strip.childElementCount < IN_VIEW && waiting.length > 0) advance();
}

export function clearParade(): void {
  waiting = [];
  strip.replaceChildren();
}

export function startParade(): void {
  byId("speed").oninput = pace;
  byId("pause").onclick = (): void => {
    isPaused = !isPaused;
    pace();
  };
  pace();
}
