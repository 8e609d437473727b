// Counts large files in the page and with the command on one thread, in turns, and prints a table.
// It needs Linux, web/build.sh and `cargo build --release`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launch, pathOf, saved, tictally } from "./tests/browser.js";

const RUNS = 5;
const FILES = [
  ["grids.txt", "grid", "900k"],
  ["grids.txt", "grid", "9M"],
  ["pairs.txt", "pairs", "22M"],
  ["digits.txt", "digits", "120M"],
  ["games.csv", "csv", "45M"],
  ["pairs.txt.zst", "pairs", "22M"],
];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The most memory that any page's process has held. */
async function peakMebibytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] / 1024;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
}

/** From choosing the file to its totals, with the longest time for which the page's thread did not answer. */
async function countInPage(page, path) {
  await page.evaluate(() => {
    const [status, timing] = [document.getElementById("file-status"), (window.timing = { stall: 0 })];
    const watch = () => {
      const started = performance.now();
      let last = started;
      const timer = setInterval(() => {
        timing.stall = Math.max(timing.stall, performance.now() - last);
        last = performance.now();
        timing.milliseconds = last - started;
        if (status.textContent.startsWith("Judged")) clearInterval(timer);
      }, 10);
    };
    document.getElementById("file").addEventListener("change", watch, { once: true });
  });
  await page.setInputFiles("#file", path);
  await page.waitForFunction(() => !document.getElementById("save").hidden, null, { polling: 200 });
  return { totals: await saved(page), ...(await page.evaluate(() => window.timing)) };
}

/** The ceiling: the browser's quickest way to deliver the bytes, with nothing done to them. */
async function streamAlone(page, path) {
  const input = await page.evaluateHandle(() => Object.assign(document.createElement("input"), { type: "file" }));
  await input.setInputFiles(path);
  return input.evaluate(async ({ files }) => {
    const [started, stream] = [performance.now(), files[0].stream().getReader({ mode: "byob" })];
    let read = { value: new Uint8Array(1 << 20) };
    while (!read.done) read = await stream.read(new Uint8Array(read.value.buffer));
    return performance.now() - started;
  });
}

console.log(
  "| file | size | page | command | ratio | the browser only reading | longest stall | peak memory |\n|---|---|---|---|---|---|---|---|",
);
const folder = mkdtempSync(join(tmpdir(), "tictally-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
for (const [name, format, games] of FILES) {
  const path = join(folder, name);
  tictally(["generate", "--games", games, "--to", format, "-o", path]);
  // Writing back would take a core from the runs.
  execFileSync("sync");
  const { browser, visit, close } = await launch({ webgpu: false });
  await visit(async (page) => {
    const [inPage, byCommand, ceilings, stalls] = [[], [], [], []];
    for (let run = 0; run < RUNS; run++) {
      const started = performance.now();
      const expected = JSON.parse(tictally(["count", "--json", "--backend", "cpu", "--threads", "1", path]));
      byCommand.push(performance.now() - started);
      const { totals, milliseconds, stall } = await countInPage(page, path);
      assert.deepEqual({ ...totals, device: expected.device }, expected);
      inPage.push(milliseconds);
      stalls.push(stall);
      ceilings.push(await streamAlone(page, path));
    }
    const ms = (value) => `${Math.round(value).toLocaleString("en")} ms`;
    const size = `${Math.round(statSync(path).size / 1e6).toLocaleString("en")} MB`;
    const ratio = `${(median(byCommand) / median(inPage)).toFixed(2)}×`;
    const memory = `${Math.round(await peakMebibytes(browser))} MiB`;
    console.log(
      `| ${[name, size, ms(median(inPage)), ms(median(byCommand)), ratio, ms(median(ceilings)), ms(Math.max(...stalls)), memory].join(" | ")} |`,
    );
  });
  await close();
  rmSync(path);
}

const built = readdirSync(pathOf("dist"), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const download = built.reduce(
  (sum, entry) => sum + gzipSync(readFileSync(join(entry.parentPath, entry.name))).length,
  0,
);
console.log(`\nThe whole page is ${(download / 1e6).toFixed(2)} MB in gzip.`);
