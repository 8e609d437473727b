import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromiumOnly, commandTotals, countOn, give, launch, saved, shows, tictally, isFirefox } from "./browser.js";

const { visit, close } = await launch({ webgpu: true });
after(close);

test("a sound adapter is checked, timed and plotted, to fit a phone", () =>
  visit(
    async (page) => {
      await shows(page, "#adapter", /^Adapter: \w/);
      if (/swiftshader/i.test(await page.textContent("#adapter"))) await shows(page, "#adapter", /software adapter/);
      await page.click("#test");
      await shows(page, "#gpu-status", /agree on all 1,613,118 verdicts/, 300_000);
      assert.equal(await page.locator("#plots polyline").count(), 4);
      const linesOfLastRow = (report) => {
        const range = new Range();
        range.setStart(report.firstChild, report.textContent.lastIndexOf("\n") + 1);
        range.setEnd(report.firstChild, report.textContent.length);
        return range.getClientRects().length;
      };
      assert.equal(await page.$eval("#report", linesOfLastRow), 1);
      if (isFirefox) return;
      await page.click("#copy");
      assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^Adapter.*gpu-tally.*cpu-simulate/s);
    },
    { viewport: { width: 320, height: 640 }, permissions: isFirefox ? [] : ["clipboard-read", "clipboard-write"] },
  ));

test("a wrong answer withholds the speed", chromiumOnly, () =>
  visit(
    async (page) => {
      await page.click("#test");
      await shows(page, "#gpu-status", /wrong answers, so its speed is withheld/, 300_000);
      assert.equal(await page.locator("#plots svg").count(), 0);
      assert.doesNotMatch(await page.textContent("#report"), /M\/s/);
    },
    {
      // The counters still add up, so only the comparison with the CPU can tell.
      sabotage: () => {
        const create = GPUDevice.prototype.createShaderModule;
        GPUDevice.prototype.createShaderModule = function ({ code }) {
          return create.call(this, { code: code.replace("| rows | diagonals", "| rows") });
        };
      },
    },
  ),
);

test("the CPU finishes a count whose device is lost, and says so", chromiumOnly, () =>
  visit(
    async (page) => {
      const content = tictally(["generate", "--games", "11M", "--to", "line"]);
      await countOn(page, "gpu");
      await give(page, "games.txt", content);
      assert.deepEqual(await saved(page), commandTotals(content, "gpu+cpu"));
      await shows(page, "#file-status", /The CPU took over, since the GPU failed: \w/);
    },
    {
      sabotage: () => {
        const create = GPUDevice.prototype.createCommandEncoder;
        let encoders = 0;
        GPUDevice.prototype.createCommandEncoder = function (descriptor) {
          if (++encoders === 5) this.destroy();
          return create.call(this, descriptor);
        };
      },
    },
  ),
);

const asHardware = (page) =>
  page.addInitScript(() => {
    const info = { vendor: "acme", architecture: "one", isFallbackAdapter: false };
    Object.defineProperty(GPUAdapter.prototype, "info", { get: () => info });
  });

test("files are counted on the CPU even where there is a card", chromiumOnly, () =>
  visit(
    async (page) => {
      await shows(page, "#adapter", "Adapter: acme one");
      await page.click("#sample");
      assert.equal((await saved(page)).backend, "cpu");
    },
    { prepare: asHardware },
  ),
);

test("a GPU that will not open gets a plain reason", chromiumOnly, () =>
  visit(
    async (page) => {
      await page.click("#test");
      await shows(page, "#gpu-status", "The test did not finish. Cannot open the GPU: the browser refused it.");
      await countOn(page, "gpu");
      await page.click("#sample");
      await shows(page, "#file-status", /on the CPU.*since cannot open the GPU: the browser refused it\.$/);
    },
    {
      sabotage: () => {
        GPUAdapter.prototype.requestDevice = () => Promise.reject(new DOMException("no", "OperationError"));
      },
    },
  ),
);

test("a GPU that is lost in its test gets a plain reason", chromiumOnly, () =>
  visit(
    async (page) => {
      await page.click("#test");
      await shows(page, "#gpu-status", /^The test did not finish\. The GPU failed: [^\n{]*lost[^\n{]*$/);
    },
    {
      sabotage: () => {
        const create = GPUDevice.prototype.createComputePipeline;
        GPUDevice.prototype.createComputePipeline = function (descriptor) {
          this.destroy();
          return create.call(this, descriptor);
        };
      },
    },
  ),
);

test("a GPU that never answers can be cancelled, and is given up in the end", chromiumOnly, () =>
  visit(
    async (page) => {
      await page.click("#test");
      await page.click("#gpu-cancel");
      await shows(page, "#gpu-status", "Cancelled.");
      await page.locator("#game[aria-invalid]").waitFor();
      await page.click("#test");
      await page.clock.runFor(61_000);
      await shows(page, "#gpu-status", /gave no answer for 60 s/);
      assert(await page.isHidden("#gpu-cancel"));
    },
    {
      prepare: (page) => page.clock.install(),
      sabotage: () => {
        GPUBuffer.prototype.mapAsync = () => new Promise(() => {});
      },
    },
  ),
);

test("a browser that fails to name its GPU is said to", chromiumOnly, () =>
  visit((page) => shows(page, "#adapter", /failed when it was asked/), {
    prepare: (page) => page.addInitScript(() => (GPU.prototype.requestAdapter = () => Promise.reject(new Error("no")))),
  }),
);

test("where the browser throws, the reason is plain and the CPU takes over", chromiumOnly, () =>
  visit(
    async (page) => {
      await page.click("#test");
      await shows(page, "#gpu-status", /^The test did not finish\. The GPU failed: the browser refused/);
      await countOn(page, "gpu");
      await page.click("#sample");
      const { boards, backend } = await saved(page);
      assert.deepEqual([boards, backend], [200, "cpu"]);
      await shows(page, "#file-status", /The CPU took over, since the GPU failed: the browser refused/);
    },
    {
      sabotage: () => {
        GPUDevice.prototype.createBuffer = () => {
          throw new RangeError("no room");
        };
      },
    },
  ),
);
