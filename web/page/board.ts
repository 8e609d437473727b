// Drawing a board.

import { capitalised, make } from "./dom.js";
import type { Board, Outcome } from "./protocol.js";

export function outcomeName(outcome: Outcome): string {
  return outcome === "x" || outcome === "o" ? `${outcome.toUpperCase()} wins` : capitalised(outcome);
}

/** Shows `board` in nine elements. */
export function paint(cells: HTMLElement[], board: Board, players: [string, string] = ["X", "O"]): void {
  const marks = board.cells.replaceAll("/", "");
  const looks: Record<string, [string, string]> = { X: ["x", players[0]], O: ["o", players[1]], ".": ["", ""] };
  cells.forEach((element, cell) => {
    // Any other mark stands for a cell that both players hold.
    [element.className, element.textContent] = looks[marks.charAt(cell)] ?? ["invalid", "!"];
    element.classList.toggle("won", board.line.includes(cell));
  });
}

export function smallBoard(board: Board): HTMLElement {
  const cells = Array.from({ length: 9 }, () => make("span", {}));
  paint(cells, board);
  const picture = make("div", { className: "board", role: "img", ariaLabel: board.cells }, ...cells);
  return make("figure", {}, picture, make("figcaption", { className: "note" }, outcomeName(board.outcome)));
}
