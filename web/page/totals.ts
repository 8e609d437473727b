// The five totals, as bars.

import { outcomeName } from "./board.js";
import { byId, make } from "./dom.js";
import { OUTCOMES, type Totals } from "./protocol.js";

const rows = OUTCOMES.map((outcome) => {
  const [bar, count, share] = [
    make("div", { className: `bar ${outcome}` }),
    make("td", {}),
    make("td", { className: "note" }),
  ];
  byId("totals").append(
    make("tr", {}, make("th", { scope: "row" }, outcomeName(outcome)), make("td", {}, bar), count, share),
  );
  return { outcome, bar, count, share };
});

export function showTotals(totals: Totals): void {
  for (const { outcome, bar, count, share } of rows) {
    bar.style.width = share.textContent = `${((100 * totals[outcome]) / (totals.boards || 1)).toFixed(2)}%`;
    count.textContent = totals[outcome].toLocaleString("en");
  }
}
