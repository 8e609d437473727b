// "Test this GPU": the cross-check, the timings, and a report to copy.

import type { Adapter } from "./adapter.js";
import { Client } from "./client.js";
import { byId, capitalised, counted } from "./dom.js";
import { compact, plot } from "./plot.js";
import type { GpuReport, Speed } from "./protocol.js";

const TITLES = {
  tally: "Boards counted a second, by the size of the batch",
  simulate: "Games played a second, by the size of the batch",
};

const client = new Client();
const status = byId("gpu-status");
const report = byId("report");

function describe({ name, isSoftware }: Adapter): string {
  return `Adapter: ${name}${isSoftware ? ". It is a software adapter, so its speed is not a GPU's." : ""}`;
}

function conclusion({ checked, disagreements }: GpuReport): string {
  return disagreements === 0
    ? `The GPU and the CPU agree on all ${counted(checked, "verdict")}, and on every timed run.`
    : `The GPU gave ${counted(disagreements, "wrong answer")}, so its speed is withheld.`;
}

function speedLine({ on, work, boards, perSecond }: Speed): string {
  return `${`${on}-${work}`.padEnd(13)}${compact.format(boards).padStart(4)}${(perSecond / 1e6).toFixed(1).padStart(9)} M/s`;
}

function showReport(adapter: Adapter, result: GpuReport): void {
  const speeds = Object.entries(TITLES).map(([work, title]) => ({
    title,
    rows: result.speeds.filter((speed) => speed.work === work),
  }));
  const lines = [describe(adapter), `Browser: ${navigator.userAgent}`, conclusion(result)];
  if (result.speeds.length > 0) {
    byId("plots").append(
      ...speeds.map(({ title, rows }) => plot(title, rows, adapter.isSoftware ? "Software" : "GPU")),
    );
    lines.push(
      "Medians of five. The CPU uses one thread. Boards are already on the GPU, and a small batch may stay in a cache.",
      "",
    );
    lines.push(...speeds.flatMap(({ rows }) => rows.toSorted((a, b) => b.on.localeCompare(a.on)).map(speedLine)));
  }
  report.textContent = lines.join("\n");
  report.hidden = byId("copy").hidden = false;
}

async function test(adapter: Adapter): Promise<void> {
  client.stop();
  byId("plots").replaceChildren();
  report.hidden = byId("copy").hidden = true;
  status.textContent = "Checking every pair of masks…";
  byId("gpu-cancel").hidden = false;
  const result = await client.ask("testGpu", null, ({ boards }) => {
    status.textContent = `Timing batches of ${boards.toLocaleString("en")}…`;
  });
  if ("problem" in result) return end(`The test did not finish. ${capitalised(result.problem.message)}.`);
  end(conclusion(result));
  showReport(adapter, result);
}

function end(outcome: string): void {
  client.stop();
  byId("gpu-cancel").hidden = true;
  status.textContent = outcome;
}

async function copyReport(): Promise<void> {
  getSelection()?.selectAllChildren(report);
  await navigator.clipboard.writeText(report.textContent);
  byId("copy").textContent = "Copied";
  setTimeout(() => (byId("copy").textContent = "Copy the report"), 2000);
}

export function startGpuTest(adapter: Adapter): void {
  byId("adapter").textContent = describe(adapter);
  Object.assign(byId("test"), { disabled: false, onclick: () => test(adapter) });
  byId("copy").onclick = copyReport;
  byId("gpu-cancel").onclick = (): void => {
    end("Cancelled.");
    byId("test").focus();
  };
}
