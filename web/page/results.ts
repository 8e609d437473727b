// The results of several files, as one.

import { OUTCOMES, type Counted, type Problem, type Totals } from "./protocol.js";

const MOST_EXAMPLES = 10;

export interface Results extends Omit<Counted, "readAs"> {
  readAs: string[];
}

export function addTotals(sum: Totals | undefined, totals: Totals): Totals {
  const keys = ["boards", ...OUTCOMES, "skipped"] as const;
  return Object.fromEntries(keys.map((key) => [key, (sum?.[key] ?? 0) + totals[key]])) as Totals;
}

/** `place` says of a problem which file it is in. */
export function addResult(sum: Results | undefined, result: Counted, place: (problem: Problem) => Problem): Results {
  const joined = (kind: "warnings" | "malformed" | "invalid"): Problem[] => [
    ...(sum?.[kind] ?? []),
    ...result[kind].map(place),
  ];
  return {
    totals: addTotals(sum?.totals, result.totals),
    backend: sum && sum.backend !== result.backend ? "gpu+cpu" : result.backend,
    gpuFailure: sum?.gpuFailure ?? result.gpuFailure,
    readAs: [...new Set([...(sum?.readAs ?? []), result.readAs])],
    warnings: joined("warnings"),
    malformed: joined("malformed").slice(0, MOST_EXAMPLES),
    invalid: joined("invalid").slice(0, MOST_EXAMPLES),
  };
}
