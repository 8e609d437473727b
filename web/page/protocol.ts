// What the page asks of the WebAssembly module in `../src`, and the JSON that comes back.

export const OUTCOMES = ["x", "o", "draw", "pending", "invalid"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** From the names of the command's flags to their values. A blank value is none. */
export type Settings = Record<string, string>;

/** Some settings that go together. A value is null if the user has to give it. */
export type Choice = Record<string, string | null>;

export interface Remedy {
  advice: string;
  choices: Choice[];
}

export interface Problem {
  message: string;
  /** Each would mend it. */
  remedies: Remedy[];
  /** The fault stands after `before` characters of `text`. */
  place?: { line: number; column?: number; text: string; before?: number };
  /** Which of several files it is in. */
  file?: string;
  /** It is a record that could be left out, and no doubt about the reading. */
  isDamage?: boolean;
  /** The GPU broke down or fell silent, so the CPU may do the job yet. */
  isOfGpu?: boolean;
}

export interface Board {
  /** As in `XXX/OO./...`. */
  cells: string;
  outcome: Outcome;
  /** The cells of the winning lines. */
  line: number[];
}

export interface Step extends Board {
  verdict: string;
  why: string | null;
  solution: { toMove: string; value: string; best: number[] } | null;
  /** For each cell, the game after a move there, and the settings that it needs. */
  after: ({ game: string; settings: Settings } | null)[];
}

export interface Judged {
  /** The position before the first move and after each, or a lone board. */
  steps: Step[];
  moves: number[];
  players: [string, string];
  records: number;
  /** Only the input of a worked example was read. */
  isExample: boolean;
  readAs: string | null;
  warnings: Problem[];
}

export interface Reading {
  readAs: string;
  /** The same for files that are written alike. */
  looks: string;
  alternatives: { readAs: string; choice: Settings }[];
}

export type Totals = Record<Outcome | "boards" | "skipped", number>;

export interface Counting {
  totals: Totals;
  /** A few of the latest boards. */
  shown: Board[];
  bytesRead: number;
}

export interface Counted {
  totals: Totals;
  backend: "cpu" | "gpu" | "gpu+cpu";
  gpuFailure: string | null;
  readAs: string;
  warnings: Problem[];
  /** The first records that were left out, and the first that are invalid. */
  malformed: Problem[];
  invalid: Problem[];
}

export interface Speed {
  on: "gpu" | "cpu";
  work: "tally" | "simulate";
  boards: number;
  perSecond: number;
}

export interface GpuReport {
  checked: number;
  disagreements: number;
  /** Empty after any disagreement. */
  speeds: Speed[];
}

export interface Jobs {
  judge: { input: { text: string; settings: Settings }; progress: never; result: Judged };
  sniff: { input: { file: File; settings: Settings }; progress: never; result: Reading };
  count: { input: { file: File; settings: Settings; onGpu: boolean }; progress: Counting; result: Counted };
  testGpu: { input: null; progress: Speed; result: GpuReport };
}

export type Request = { [Job in keyof Jobs]: { job: Job; input: Jobs[Job]["input"] } }[keyof Jobs];
export type Answer<Job extends keyof Jobs> = Jobs[Job]["result"] | { problem: Problem };
export type Reply = { progress: string } | { answer: string } | { crash: string };
