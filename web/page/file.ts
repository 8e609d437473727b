// "Judge a file": how it is read, its totals, and its first bad records.

import { findAnswer, gist, type Answered } from "./answers.js";
import { Client } from "./client.js";
import { byId, counted, make } from "./dom.js";
import { addToParade, clearParade, startParade } from "./parade.js";
import { acceptFiles } from "./picker.js";
import { blamingOptions, plainProblem, problemView } from "./problem.js";
import type { Answer, Counted, Counting, Problem, Reading, Settings } from "./protocol.js";
import { addResult, addTotals, type Results } from "./results.js";
import { describe, Options } from "./settings.js";
import { showTotals } from "./totals.js";

const PROCESSORS = { cpu: "the CPU", gpu: "the GPU", "gpu+cpu": "the GPU and the CPU" };

const client = new Client();
const options = new Options(byId("file-settings"), byId("file-summary"), () => void judgeFiles());
const backend = byId<HTMLSelectElement>("backend");
const progress = byId<HTMLProgressElement>("progress");
let chosen: File[] = [];
let answers: Answered[] = [];
let leftOut: File[] = [];
/** Whatever the user asks for next ends the wait for the sample. */
let download = new AbortController();

/** A problem that ends the count of a file, and what tells it from those of other files. */
interface Stop {
  problem: Problem;
  question: string;
}

function view(problem: Problem, choose = (choice: Settings): void => options.choose(choice)): HTMLElement {
  const unit = /\.np[yz]\b/i.test(problem.file ?? chosen[0]?.name ?? "") ? "Row" : "Line";
  return problemView(problem, { choose, reveal: (names) => options.reveal(names) }, unit);
}

/** Totals stay only if they are whole, so that a part cannot pass for the file's. */
function showState(state: "running" | "done" | "stopped", status: string, problems: Problem[] = []): void {
  progress.hidden = byId("cancel").hidden = state !== "running";
  byId("results").hidden = byId("save").hidden = state !== "done";
  byId("file-status").textContent = status;
  byId("file-problems").replaceChildren(...problems.map((problem) => view(problem)));
  if (state !== "running") client.stop();
}

/** Ends what is going on, and clears the way for a job on `name`. */
function begin(name: string, status: string): void {
  client.stop();
  download.abort();
  clearParade();
  for (const id of ["file-reading", "other-readings", "bad"]) byId(id).replaceChildren();
  byId("job").hidden = false;
  byId("alternatives").hidden = true;
  byId("file-name").textContent = name;
  progress.removeAttribute("value");
  showState("running", status);
}

function showAlternatives({ alternatives }: Reading): void {
  byId("alternatives").hidden = alternatives.length === 0;
  byId("other-readings").replaceChildren(
    ...alternatives.map((other) => make("button", { onclick: () => options.choose(other.choice) }, other.readAs)),
  );
}

function showBadRecords(count: number, noun: string, first: Problem[]): void {
  if (count === 0) return;
  const part =
    first.length === 0
      ? ", none near the start: the command’s audit lists them"
      : first.length < count
        ? `, of which the first are`
        : "";
  byId("bad").append(
    make("h3", {}, counted(count, noun) + part),
    ...first.map((record) => view({ ...record, remedies: [] })),
  );
}

function showResults(name: string, results: Results, seconds: number): void {
  const { totals, backend, gpuFailure, readAs } = results;
  const status = [
    `Judged ${counted(totals.boards, "record")} on ${PROCESSORS[backend]} in ${seconds.toFixed(2)} s.`,
    totals.skipped > 0 && `Left out ${counted(totals.skipped, "unreadable record")}.`,
    gpuFailure && `The CPU took over, since ${gpuFailure}.`,
  ];
  showState("done", status.filter(Boolean).join(" "), results.warnings);
  showTotals(totals);
  byId("file-reading").textContent = readAs.map((reading) => `Read as ${reading}.`).join(" ");
  showBadRecords(totals.skipped, "unreadable record", results.malformed);
  showBadRecords(totals.invalid, "invalid record", results.invalid);
  const json = `${JSON.stringify({ ...totals, backend, read_as: readAs })}\n`;
  const href = `data:application/json,${encodeURIComponent(json)}`;
  byId("save").onclick = (): void => make("a", { href, download: `${name}.totals.json` }).click();
}

/** The library offers to skip records only where nearly all read, since a misreading is likelier otherwise. */
function withWayOn(problem: Problem, settings: Settings): Problem {
  const isOffered = problem.remedies.some(({ choices }) => choices.some((choice) => "malformed" in choice));
  if (!problem.isDamage || isOffered || settings.malformed) return problem;
  const remedy = { advice: "if the file is damaged, such records can be left out", choices: [{ malformed: null }] };
  return { ...problem, remedies: [...problem.remedies, remedy] };
}

function showStop(file: File, { problem, question }: Stop): void {
  const { settings } = options;
  const shown = blamingOptions(withWayOn(problem, settings), settings);
  showState("stopped", problem.place ? "The count stopped." : "Nothing was counted.");
  if (chosen.length === 1) return byId("file-problems").append(view(shown));
  const answer = (choice: Settings): void => {
    // What is set in the form can only be unset there.
    if (Object.values(choice).includes("")) return options.choose(choice);
    decide(() => answers.push({ file, question, choice }));
  };
  const leaveOut = make("button", { onclick: () => decide(() => leftOut.push(file)) }, `Leave out ${file.name}`);
  byId("file-problems").append(view({ ...shown, file: file.name }, answer), leaveOut);
}

/** Makes a decision about one of several files, and counts again. */
function decide(change: () => void): void {
  change();
  void judgeFiles();
  byId("decisions").focus();
}

function forgetDecisions(): void {
  answers = [];
  leftOut = [];
}

function showDecisions(): void {
  const decisions = [
    ...answers.map(({ file, choice }) => `For ${file.name} and files like it, ${describe(choice)}.`),
    ...leftOut.map((file) => `${file.name} is left out.`),
  ];
  const undo = make("button", { onclick: () => decide(forgetDecisions) }, "Undo");
  byId("decisions").replaceChildren(...(decisions.length > 0 ? [decisions.join(" "), undo] : []));
}

/** If the GPU takes the worker down with it, the CPU starts the file again. */
async function count(file: File, settings: Settings, onProgress: (now: Counting) => void): Promise<Answer<"count">> {
  const result = await client.ask("count", { file, settings, onGpu: backend.value === "gpu" }, onProgress);
  if (!("problem" in result && result.problem.isOfGpu)) return result;
  const again = await client.ask("count", { file, settings, onGpu: false }, onProgress);
  return "problem" in again ? again : { ...again, gpuFailure: result.problem.message };
}

/** Counts one file, with each of the `unused` answers that it turns out to need. */
async function judgeFile(
  file: File,
  settings: Settings,
  unused: Answered[],
  onProgress: (now: Counting) => void,
): Promise<Counted | Stop> {
  const sniff = (more: Settings): Promise<Answer<"sniff">> =>
    client.ask("sniff", { file, settings: { ...settings, ...more } });
  const reading = await sniff({});
  if (!("problem" in reading)) {
    if (chosen.length === 1) showAlternatives(reading);
    byId("file-reading").textContent = `Read as ${reading.readAs}.`;
  }
  const result = "problem" in reading ? reading : await count(file, settings, onProgress);
  if (!("problem" in result)) return result;
  const question = gist(reading, result.problem);
  const answer = await findAnswer(unused, file, question, sniff);
  if (!answer) return { problem: result.problem, question };
  const others = unused.filter((other) => other !== answer);
  return judgeFile(file, { ...settings, ...answer.choice }, others, onProgress);
}

async function judgeFiles(): Promise<void> {
  const [settings, started] = [options.take(), performance.now()];
  showDecisions();
  if (!chosen[0]) return;
  const files = chosen.filter((file) => !leftOut.includes(file));
  const name = chosen.length > 1 ? counted(files.length, "file") : chosen[0].name;
  begin(name, "Reading…");
  progress.max = files.reduce((bytes, file) => bytes + file.size, 0) || 1;

  let results: Results | undefined;
  const blanks: Problem[] = [];
  let bytesDone = 0;
  const showProgress = ({ totals, shown, bytesRead }: Counting): void => {
    byId("results").hidden = false;
    progress.value = bytesDone + bytesRead;
    showTotals(addTotals(results?.totals, totals));
    addToParade(shown);
  };
  for (const file of files) {
    const place = (problem: Problem): Problem => (chosen.length > 1 ? { ...problem, file: file.name } : problem);
    byId("file-reading").textContent = "";
    const result = await judgeFile(file, settings, answers, showProgress);
    if ("problem" in result) return showStop(file, result);
    if (result.totals.boards + result.totals.skipped > 0) results = addResult(results, result, place);
    else blanks.push(place(plainProblem(file.size === 0 ? "it is empty" : "it holds no games")));
    bytesDone += file.size;
  }
  byId("file-reading").textContent = "";
  if (!results) return showState("stopped", "Nothing was counted.", blanks);
  results.warnings.push(...blanks);
  showResults(name, results, (performance.now() - started) / 1000);
}

function open(files: File[]): void {
  if (files.length === 0) return;
  options.forgetAnswers();
  forgetDecisions();
  chosen = files;
  void judgeFiles();
}

async function openSample(): Promise<void> {
  chosen = [];
  begin("sample.txt", "Fetching the sample…");
  const { signal } = (download = new AbortController());
  try {
    const response = await fetch("sample.txt", { signal });
    if (!response.ok) throw new Error(response.statusText);
    const sample = new File([await response.blob()], "sample.txt");
    if (!signal.aborted) open([sample]);
  } catch {
    const problem = plainProblem("the sample could not be fetched: check the connection, and try again");
    if (!signal.aborted) showState("stopped", "Nothing was counted.", [problem]);
  }
}

/** It is never the default, since a file is bound by its parser, and a GPU only adds waits. */
export function offerGpu(): void {
  backend.options[1]?.removeAttribute("disabled");
}

export function startFile(): void {
  startParade();
  acceptFiles(open);
  backend.onchange = judgeFiles;
  byId("sample").onclick = openSample;
  byId("cancel").onclick = (): void => {
    download.abort();
    showState("stopped", "Cancelled.");
    byId("file-status").focus();
  };
}
