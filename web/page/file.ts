// "Judge a file": how it is read, its totals, and its first bad records.

import type { Adapter } from "./adapter.js";
import { Client } from "./client.js";
import { byId, counted, make } from "./dom.js";
import { addToParade, clearParade, startParade } from "./parade.js";
import { problemView } from "./problem.js";
import type { Counted, Counting, Problem, Reading } from "./protocol.js";
import { Options } from "./settings.js";
import { showTotals } from "./totals.js";

const PROCESSORS = { cpu: "the CPU", gpu: "the GPU", "gpu+cpu": "the GPU and the CPU" };

const client = new Client();
const options = new Options(byId("file-settings"), byId("file-summary"), () => void judgeFile());
const backend = byId<HTMLSelectElement>("backend");
const progress = byId<HTMLProgressElement>("progress");
let chosen: File | undefined;

function view(problem: Problem): HTMLElement {
  return problemView(problem, options.choose, /\.np[yz]\b/i.test(chosen?.name ?? "") ? "Row" : "Line");
}

/** Totals stay only if they are whole, so that a part cannot pass for the file's. */
function showState(state: "running" | "done" | "stopped", status: string, problems: Problem[] = []): void {
  progress.hidden = byId("cancel").hidden = state !== "running";
  byId("results").hidden = state !== "done";
  byId("save").hidden = state !== "done";
  byId("file-status").textContent = status;
  byId("file-problems").replaceChildren(...problems.map(view));
  if (state !== "running") client.stop();
}

function showReading({ readAs, alternatives }: Reading): void {
  byId("file-reading").textContent = `Read as ${readAs}.`;
  const buttons = alternatives.map((other) =>
    make("button", { onclick: () => options.choose(other.choice) }, other.readAs),
  );
  if (buttons.length > 0)
    byId("alternatives").append(make("p", { className: "row note" }, "It could also be read as", ...buttons));
}

function showProgress({ totals, shown, bytesRead }: Counting): void {
  byId("results").hidden = false;
  progress.value = bytesRead;
  showTotals(totals);
  addToParade(shown);
}

function showBadRecords(count: number, noun: string, first: Problem[]): void {
  if (count === 0) return;
  const part =
    first.length === 0
      ? ", none near the start: tictally audit lists them"
      : first.length < count
        ? `, of which the first are`
        : "";
  byId("bad").append(
    make("h3", {}, counted(count, noun) + part),
    ...first.map((record) => view({ ...record, remedies: [] })),
  );
}

function showResult(file: File, result: Counted, seconds: number): void {
  const { totals, backend, gpuFailure, readAs } = result;
  const status = [
    `Judged ${counted(totals.boards, "record")} on ${PROCESSORS[backend]} in ${seconds.toFixed(2)} s.`,
    totals.skipped > 0 && `Left out ${counted(totals.skipped, "unreadable record")}.`,
    gpuFailure && `The CPU took over, since the GPU failed: ${gpuFailure}.`,
  ];
  showState("done", status.filter(Boolean).join(" "), result.warnings);
  showTotals(totals);
  byId("file-reading").textContent = `Read as ${readAs}.`;
  showBadRecords(totals.skipped, "unreadable record", result.malformed);
  showBadRecords(totals.invalid, "invalid record", result.invalid);
  const json = `${JSON.stringify({ ...totals, backend, read_as: [readAs] })}\n`;
  const href = `data:application/json,${encodeURIComponent(json)}`;
  byId("save").onclick = (): void => make("a", { href, download: `${file.name}.totals.json` }).click();
}

async function judgeFile(): Promise<void> {
  const [file, settings, started] = [chosen, { malformed: "skip", ...options.take() }, performance.now()];
  if (!file) return;
  client.stop();
  clearParade();
  for (const id of ["file-reading", "alternatives", "bad"]) byId(id).replaceChildren();
  byId("job").hidden = false;
  byId("file-name").textContent = file.name;
  Object.assign(progress, { max: file.size || 1, value: 0 });
  showState("running", "Reading…");

  const reading = await client.ask("sniff", { file, settings });
  if ("problem" in reading) return showState("stopped", "Nothing was counted.", [reading.problem]);
  showReading(reading);
  const result = await client.ask("count", { file, settings, onGpu: backend.value === "gpu" }, showProgress);
  if ("problem" in result) return showState("stopped", "The count stopped.", [result.problem]);
  showResult(file, result, (performance.now() - started) / 1000);
}

function open(file: File | undefined): void {
  if (!file) return;
  options.chosen = {};
  chosen = file;
  void judgeFile();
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
        open(event.dataTransfer?.files[0]);
        byId("corpus").scrollIntoView();
      };
}

export function offerGpu(adapter: Adapter): void {
  backend.options[1]?.removeAttribute("disabled");
  if (!adapter.isSoftware) backend.value = "gpu";
}

export function startFile(): void {
  const picker = byId<HTMLInputElement>("file");
  startParade();
  acceptDrops();
  backend.onchange = judgeFile;
  byId("pick").onclick = (): void => picker.click();
  picker.onchange = (): void => {
    open(picker.files?.[0]);
    // Choosing the same file again, perhaps once it is mended, is then a change too.
    picker.value = "";
  };
  byId("sample").onclick = async (): Promise<void> =>
    open(new File([await (await fetch("sample.txt")).blob()], "sample.txt"));
  byId("cancel").onclick = (): void => {
    showState("stopped", "Cancelled.");
    byId("file-status").focus();
  };
}
