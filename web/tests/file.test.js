import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { commandTotals, countOn, give, launch, pathOf, saved, shows, tictally } from "./browser.js";

const folder = mkdtempSync(join(tmpdir(), "tictally-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

function generated(name, games, ...flags) {
  tictally(["generate", "--games", games, "--unfinished", "0.1", ...flags, "-o", join(folder, name)]);
  return readFileSync(join(folder, name));
}

const CODE100 = pathOf("../../shared/corpora/code100.txt");

for (const backend of ["cpu", "gpu"]) {
  const { visit, close } = await launch({ webgpu: backend === "gpu" });
  const counting = (use) => () => visit(async (page) => (await countOn(page, backend), use(page)));

  await describe(`on the ${backend}`, () => {
    after(close);

    test(
      "the sample gives the command's totals",
      counting(async (page) => {
        await page.click("#sample");
        assert.deepEqual(await saved(page), commandTotals(readFileSync(pathOf("../samples/games.txt")), backend));
        await shows(page, "#totals tr:first-child", /^X wins10854.00%$/);
      }),
    );

    test(
      "code100.txt gives 183 of 292",
      { skip: !existsSync(CODE100) && "the corpus is absent" },
      counting(async (page) => {
        await page.setInputFiles("#file", CODE100);
        const { x, boards } = await saved(page);
        assert.deepEqual([x, boards], [183, 292]);
      }),
    );

    test(
      "each kind of file gives the command's totals",
      counting(async (page) => {
        for (const [name, ...flags] of [
          ["a.npy"],
          ["a.csv.gz"],
          ["a.jsonl.zst"],
          ["pairs.txt", "--to", "pairs"],
          ["digits.txt", "--to", "digits"],
          ["line.txt", "--to", "line"],
        ]) {
          const content = generated(name, "1200k", ...flags);
          await page.setInputFiles("#file", join(folder, name));
          assert.deepEqual(await saved(page), commandTotals(content, backend), name);
        }
      }),
    );
  });
}

const { visit, close } = await launch({ webgpu: false });
after(close);

test("without WebGPU the page says so", () =>
  visit(async (page) => {
    await shows(page, "#webgpu", /no WebGPU.*on the CPU/);
    assert(await page.isDisabled("#test"));
  }));

test("bad records are shown with their lines, and markup stays text", () =>
  visit(async (page) => {
    const markup = "<img src=x onerror=alert(1)>";
    await give(page, `${markup}.csv`, `board,<b>id</b>\n${"XXXOO....,1\n".repeat(30)}${markup},2\nXXXOOO...,3\n`);
    const { x, invalid, skipped } = await saved(page);
    assert.deepEqual([x, invalid, skipped], [30, 1, 1]);
    await shows(page, "#bad", /Line 32, column \d+.*<img src=x onerror.*Line 33: both players have a line/s);
    assert.equal(await page.textContent("#file-name"), `${markup}.csv`);
    assert.equal(await page.locator("#corpus :is(img, b)").count(), 0);
  }));

test("a doubt is settled by a button, for that file alone", () =>
  visit(async (page) => {
    await give(page, "a.txt", "1 5 8\n");
    await page.locator("#file-problems").getByRole("button", { name: "from 1" }).click();
    assert.equal((await saved(page)).pending, 1);
    await give(page, "b.txt", "1 5 8\n");
    await shows(page, "#file-status", "Nothing was counted.");
  }));

test("a setting that takes no value is chosen by its button, and can be undone", () =>
  visit(async (page) => {
    const replies = `${JSON.stringify({ reply: "I played [0,0],[2,0],[1,1],[2,1],[2,2] and won." })}\n`.repeat(30);
    await give(page, "replies.jsonl", replies);
    await page.locator("#file-problems").getByRole("button", { name: "find the games" }).press("Enter");
    assert.deepEqual(await saved(page), commandTotals(replies, "cpu", "--extract"));
    await page.locator("#file-summary").getByRole("button", { name: "Reset" }).click();
    await shows(page, "#file-status", "Nothing was counted.");
  }));

test("zstd frames with a long window are read", () =>
  visit(async (page) => {
    // The magic number, a window of 128 MiB, and a last block of ten bytes as they are.
    const frame = Buffer.concat([Buffer.from("28b52ffd0088510000", "hex"), Buffer.from("XXXOO....\n")]);
    await give(page, "long.zst", Buffer.concat([frame, frame]));
    assert.equal((await saved(page)).x, 2);
  }));

test("what cannot be read is named, and leaves no totals", () =>
  visit(async (page) => {
    const packed = generated("whole.txt.zst", "200k");
    const flipped = Buffer.from(packed);
    flipped[flipped.length - 1] ^= 1;
    for (const [name, content, message] of [
      ["a.parquet", generated("a.parquet", "10"), /Parquet.*tictally count/],
      ["cut.zst", packed.subarray(0, -100), /zstd/],
      ["flipped.zst", flipped, /checksum/],
    ]) {
      await give(page, name, content);
      await shows(page, "#file-problems", message);
      assert(await page.isHidden("#results"), name);
    }
  }));

test("a count can be cancelled, and another begun", () =>
  visit(
    async (page) => {
      await give(page, "slow.txt", "XXXOO....\n".repeat(3_000_000));
      await page.locator("#results").waitFor();
      await page.click("#cancel");
      await shows(page, "#file-status", "Cancelled.");
      assert(await page.isHidden("#results"));
      await page.click("#sample");
      assert.equal((await saved(page)).boards, 200);
    },
    {
      // A disk that stalls after the start of a large file.
      sabotage: () => {
        ReadableStreamBYOBReader.prototype.read = () => new Promise(() => {});
      },
    },
  ));

test("a file reads the same where its stream fails now and then", () =>
  visit(
    async (page) => {
      const content = generated("grids.txt", "200k", "--to", "grid");
      await give(page, "grids.txt", content);
      assert.deepEqual(await saved(page), commandTotals(content, "cpu"));
    },
    {
      sabotage: () => {
        const read = ReadableStreamBYOBReader.prototype.read;
        let reads = 0;
        ReadableStreamBYOBReader.prototype.read = function (view) {
          return ++reads % 16 > 8
            ? Promise.reject(new Error("unreadable"))
            : read.call(this, view.subarray(0, 300_001));
        };
      },
    },
  ));

test("boards go by, but under reduced motion only when asked to", () =>
  visit(
    async (page) => {
      await page.clock.install();
      await page.click("#sample");
      await shows(page, "#file-status", /^Judged/);
      const first = await page.innerHTML("#parade");
      assert.equal(await page.locator("#parade figure:first-child .won").count(), 3);
      await shows(page, "#pause", "Play");
      await page.click("#pause");
      await page.clock.runFor(1000);
      await page.click("#pause");
      const later = await page.innerHTML("#parade");
      assert.notEqual(later, first);
      await page.clock.runFor(5000);
      assert.equal(await page.innerHTML("#parade"), later);
    },
    { reducedMotion: "reduce" },
  ));
