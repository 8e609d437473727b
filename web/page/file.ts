// "Judge a file": how it is read, its totals, and its first bad records.

import { Client } from "./client.js";
import { byId, counted, make } from "./dom.js";
import { addToParade, clearParade, startParade } from "./parade.js";
import { plainProblem, problemView } from "./problem.js";
import type { Counting, Problem, Reading } from "./protocol.js";
import { addResult, addTotals, type Results } from "./results.js";
import { Options } from "./settings.js";
import { showTotals } from "./totals.js";

const PROCESSORS = { cpu: "the CPU", gpu: "the GPU", "gpu+cpu": "the GPU and the CPU" };

const client = new Client();
const options = new Options(byId("file-settings"), byId("file-summary"), () => void judgeFiles());
const backend = byId<HTMLSelectElement>("backend");
const progress = byId<HTMLProgressElement>("progress");
let chosen: File[] = [];
/** Whatever the user asks for next ends the wait for the sample. */
let download = new AbortController();

function view(problem: Problem): HTMLElement {
  return problemView(problem, options, /\.np[yz]\b/i.test(problem.file ?? chosen[0]?.name ?? "") ? "Row" : "Line");
}

/** Totals stay only if they are whole, so that a part cannot pass for the file's. */
function showState(state: "running" | "done" | "stopped", status: string, problems: Problem[] = []): void {
  progress.hidden = byId("cancel").hidden = state !== "running";
  byId("results").hidden = byId("save").hidden = state !== "done";
  byId("file-status").textContent = status;
  byId("file-problems").replaceChildren(...problems.map(view));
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

async function judgeFiles(): Promise<void> {
  const [files, settings, onGpu, started] = [chosen, options.take(), backend.value === "gpu", performance.now()];
  if (!files[0]) return;
  const name = files.length > 1 ? counted(files.length, "file") : files[0].name;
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
    const place = (problem: Problem): Problem => (files.length > 1 ? { ...problem, file: file.name } : problem);
    const reading = await client.ask("sniff", { file, settings });
    if ("problem" in reading) return showState("stopped", "Nothing was counted.", [place(reading.problem)]);
    if (files.length === 1) showAlternatives(reading);
    byId("file-reading").textContent = `Read as ${reading.readAs}.`;
    const result = await client.ask("count", { file, settings, onGpu }, showProgress);
    if ("problem" in result) return showState("stopped", "The count stopped.", [place(result.problem)]);
    if (result.totals.boards + result.totals.skipped > 0) results = addResult(results, result, place);
    else blanks.push(place(plainProblem(file.size === 0 ? "it is empty" : "it holds no game and no board")));
    bytesDone += file.size;
  }
  byId("file-reading").textContent = "";
  if (!results) return showState("stopped", "Nothing was counted.", blanks);
  results.warnings.push(...blanks);
  showResults(name, results, (performance.now() - started) / 1000);
}

function open(files: File[]): void {
  if (files.length === 0) return;
  options.chosen = {};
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

function acceptDrops(): void {
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  ondragover =
    ondragleave =
    ondrop =
      (event): void => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        document.body.classList.toggle("dragging", event.type === "dragover");
        if (event.type !== "drop") return;
        open([...(event.dataTransfer?.files ?? [])]);
        byId("corpus").scrollIntoView();
      };
}

/** It is never the default, since a file is bound by its parser, and a GPU only adds waits. */
export function offerGpu(): void {
  backend.options[1]?.removeAttribute("disabled");
}

export function startFile(): void {
  const picker = byId<HTMLInputElement>("file");
  startParade();
  acceptDrops();
  backend.onchange = judgeFiles;
  byId("pick").onclick = (): void => picker.click();
  picker.onchange = (): void => {
    open([...(picker.files ?? [])]);
    // Choosing the same file again, perhaps once it is mended, is then a change too.
    picker.value = "";
  };
  byId("sample").onclick = openSample;
  byId("cancel").onclick = (): void => {
    download.abort();
    showState("stopped", "Cancelled.");
    byId("file-status").focus();
  };
}
