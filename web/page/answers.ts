// Answers to questions about one of several files. Each holds only for the files that are written like that one.

import type { Answer, Problem, Settings } from "./protocol.js";

/** How far a file reads: the reading, or the question that stands in its way. */
type Sniff = (settings: Settings) => Promise<Answer<"sniff">>;

export interface Answered {
  /** The file that was asked about. */
  file: File;
  question: string;
  choice: Settings;
  /** How that file read with it. */
  leadsTo?: string;
}

/** What stays the same from one file of a kind to the next: not its values, and not how many it has. */
export function gist(reading: Answer<"sniff">, problem?: Problem): string {
  const ofProblem = ({ message, remedies }: Problem): string =>
    message.replace(/`[^`]*`|\d+/g, "") + JSON.stringify(remedies.map((remedy) => remedy.choices));
  const start = "problem" in reading ? ofProblem(reading.problem) : reading.looks + reading.readAs.split(";")[0];
  return problem ? start + ofProblem(problem) : start;
}

/** The earlier answer to this `question`, if there is one under which `file` reads as the file that was asked about did. */
export async function findAnswer(
  answers: Answered[],
  file: File,
  question: string,
  sniff: Sniff,
): Promise<Answered | undefined> {
  const own = answers.filter((answer) => answer.file === file);
  for (const answer of [...own, ...answers].filter((answer) => answer.question === question)) {
    const leadsTo = gist(await sniff(answer.choice));
    if (answer.file === file) answer.leadsTo = leadsTo;
    if (answer.leadsTo === leadsTo) return answer;
  }
  return undefined;
}
