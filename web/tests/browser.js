// The built page in a real browser, from a server of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import sirv from "sirv";

export const pathOf = (fromWeb) => fileURLToPath(new URL(`../${fromWeb}`, import.meta.url));

export function tictally(args, input) {
  const command = process.env.TICTALLY ?? pathOf("../target/release/tictally");
  return execFileSync(command, args, { input, maxBuffer: 1 << 30, stdio: "pipe" });
}

export const isFirefox = process.env.BROWSER === "firefox";
/** For tests that tamper with the browser in ways that only Chromium allows. */
export const chromiumOnly = { skip: isFirefox && "it needs Chromium" };

const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

function start(webgpu) {
  if (!isFirefox) {
    const executablePath = process.env.CHROMIUM ?? which("chromium");
    return chromium.launch({ executablePath, args: webgpu ? ["--enable-unsafe-webgpu"] : [] });
  }
  // This channel drives a stock Firefox, through WebDriver BiDi. From 1.65 on, Playwright needs a command that Firefox 153 lacks.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? which("firefox-esr"),
    firefoxUserPrefs: { "dom.webgpu.enabled": webgpu, "gfx.webgpu.ignore-blocklist": webgpu },
  });
}

export async function launch({ webgpu }) {
  // Below the root, as on many hosts.
  const files = sirv(pathOf("."), { dev: true });
  const server = createServer(files).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = `http://127.0.0.1:${server.address().port}/dist/`;
  const browser = await start(webgpu);

  /**
   * Runs `use` on a new page, which may ask no other host, and log no error but those that match `logs`.
   * `sabotage` runs first in each worker. `prepare` gets the page before it loads, and then nothing is waited for.
   */
  async function visit(use, { hash = "", sabotage, prepare, logs = [], ...options } = {}) {
    const [context, faults] = [await browser.newContext(options), []];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    if (sabotage) {
      const body = `(${sabotage})();\n${await readFile(pathOf("dist/worker.js"))}`;
      await context.route("**/worker.js", (route) => route.fulfill({ body, contentType: "text/javascript" }));
    }
    try {
      const page = await context.newPage();
      page.setDefaultTimeout(120_000);
      await prepare?.(page);
      await page.goto(address + hash);
      if (!prepare) await page.locator("#adapter", { hasNotText: "Looking" }).waitFor();
      await use(page);
      assert.deepEqual(
        faults.filter((fault) => !logs.some((log) => log.test(fault))),
        [],
      );
    } finally {
      await context.close();
    }
  }

  async function close() {
    await browser.close();
    server.close();
  }
  return { browser, visit, close };
}

/** Waits until an element's text is `expected`, and shows what it was if that never happens. */
export async function shows(page, selector, expected, timeout = 30_000) {
  const pattern = typeof expected === "string" ? new RegExp(`^${expected}$`) : expected;
  const element = page.locator(selector);
  await element
    .filter({ hasText: pattern })
    .waitFor({ state: "attached", timeout })
    .catch(() => {});
  assert.match(await element.textContent(), pattern);
}

const folder = mkdtempSync(join(tmpdir(), "tictally-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Writes a file in a folder of its own, since a browser refuses one that changes under it. */
export function written(name, content) {
  const path = join(mkdtempSync(join(folder, "file-")), name);
  writeFileSync(path, content);
  return path;
}

export const give = (page, name, content) => page.setInputFiles("#file", written(name, content));

export async function countOn(page, backend) {
  await page.click("#corpus > details > summary");
  await page.selectOption("#backend", backend);
}

/** The JSON that the page saves, once it has counted. */
export async function saved(page) {
  await shows(page, "#file-status", /^Judged/, 120_000);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return JSON.parse(await readFile(await download.path()));
}

/** The same as the command gives it. */
export function commandTotals(content, backend, ...flags) {
  const totals = JSON.parse(tictally(["count", "--json", "--backend", "cpu", ...flags, "-"], content));
  delete totals.device;
  return { ...totals, backend };
}
