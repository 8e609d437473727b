import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import {
  chromiumOnly,
  commandTotals,
  countOn,
  give,
  launch,
  pathOf,
  saved,
  shows,
  tictally,
  written,
} from "./browser.js";

function generated(name, games, ...flags) {
  const path = written(name, "");
  tictally(["generate", "--games", games, "--unfinished", "0.1", ...flags, "-o", path]);
  return readFileSync(path);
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
          await give(page, name, content);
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
    await shows(page, "#adapter", /no WebGPU.*on the CPU/);
    assert(await page.isDisabled("#test"));
  }));

test("a damaged file stops, with an offer to skip; bad records have their lines, and markup stays text", () =>
  visit(async (page) => {
    const markup = "<img src=x onerror=alert(1)>";
    await give(page, `${markup}.csv`, `board,<b>id</b>\n${"XXXOO....,1\n".repeat(30)}${markup},2\nXXXOOO...,3\n`);
    await shows(page, "#file-status", "The count stopped.");
    assert(await page.isHidden("#results"));
    await page.locator("#file-problems").getByRole("button", { name: "leave out" }).click();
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
    assert.deepEqual(await saved(page), commandTotals(replies, "cpu", "--extract", "--notation", "moves"));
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
      ["a.parquet", generated("a.parquet", "10"), /Parquet.*tictally count FILE$/],
      ["cut.zst", packed.subarray(0, -100), /zstd/],
      ["flipped.zst", flipped, /checksum/],
    ]) {
      await give(page, name, content);
      await shows(page, "#file-problems", message);
      assert(await page.isHidden("#results"), name);
    }
  }));

test("a count can be cancelled, and another begun", chromiumOnly, () =>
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
  ),
);

test("a file reads the same where its stream fails now and then", chromiumOnly, () =>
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
  ),
);

test("boards go by, but under reduced motion only when asked to", chromiumOnly, () =>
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
  ),
);

test("an unreadable record that counts as invalid is shown with its line and its fault", () =>
  visit(async (page) => {
    const content = `${"XXXOO....\n".repeat(30)}XXXOOO...\nXX#OO....\n`;
    await page.click("#corpus > details > summary");
    await page.selectOption("#corpus [name=malformed]", "invalid");
    await give(page, "a.txt", content);
    assert.deepEqual(await saved(page), commandTotals(content, "cpu", "--malformed", "invalid"));
    await shows(
      page,
      "#bad",
      /^2 invalid recordsLine 31: both players.*Line 32, column 3: # is no cell hereXX#OO\.{4}$/,
    );
  }));

test("several files are all counted, and a fault names its file", () =>
  visit(async (page) => {
    const files = [
      written("a.txt", "XXXOO....\n"),
      written("empty.txt", ""),
      written("b.csv", "id,moves\n1,0 4 8\n2,0 4 0\n"),
    ];
    await page.setInputFiles("#file", files);
    const { boards, x, pending } = await saved(page);
    assert.deepEqual([boards, x, pending], [3, 1, 1]);
    await shows(page, "#file-problems", "empty.txt: it is empty");
    await shows(page, "#bad", /b\.csv, Line 3: at move 3, /);
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      for (const text of ["XXXOO....", "XXXOO....\nXXX"])
        dataTransfer.items.add(new File([text], `${text.length}.txt`));
      // Firefox drops a `dataTransfer` that is given to the constructor.
      document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
    });
    await shows(page, "#file-problems", /^13\.txt, Line 2/);
    assert(await page.isHidden("#results"));
  }));

test("a file with no record is said to be so", () =>
  visit(async (page) => {
    await give(page, "empty.txt", "");
    await shows(page, "#file-problems", /It is empty/);
    await give(page, "title.txt", "# hi\n");
    await shows(page, "#file-problems", /nothing but titles/);
    assert(await page.isHidden("#results"));
  }));

test("the answer stands above other readings, which are folded away", () =>
  visit(async (page) => {
    await give(page, "a.csv", `board,next\n${"XXXOO....,XO.......\n".repeat(30)}`);

    await shows(page, "#file-status", /^Judged/);
    const other = page.locator("#other-readings button");
    assert(await other.isHidden());
    await page.click("#alternatives summary");
    assert((await other.boundingBox()).y > (await page.locator("#totals").boundingBox()).y);
    await other.click();
    await shows(page, "#file-reading", /column next/);
  }));

test("a click just after typing in an option is not lost", () =>
  visit(async (page) => {
    await give(page, "a.txt", "1 5 8\n");
    await page.click("#corpus > details > summary");
    await page.locator("#corpus [name=eos]").pressSequentially("z");
    await shows(page, "#file-summary", /z/);
    await page.locator("#file-problems").getByRole("button", { name: "from 1" }).click({ delay: 300 });
    assert.equal((await saved(page)).pending, 1);
  }));

test("the last request wins over a sample that is late, and one that fails says so", chromiumOnly, () =>
  visit(
    async (page) => {
      const asked = new Promise((resolve) => page.route("**/sample.txt", resolve, { times: 1 }));
      await page.click("#sample");
      const late = await asked;
      await give(page, "mine.txt", "XXXOO....\n");
      await shows(page, "#file-status", /^Judged 1 record/);
      await late.continue().catch(() => {});
      await page.waitForTimeout(500);
      await shows(page, "#file-name", "mine.txt");
      await page.context().setOffline(true);
      await page.click("#sample");
      await shows(page, "#file-problems", /could not be fetched/);
      assert(await page.isHidden("#results"));
    },
    { logs: [/ERR_INTERNET_DISCONNECTED/] },
  ),
);

test("an answer about one of several files holds for those like it, and the others are asked about or left out", () =>
  visit(async (page) => {
    await page.setInputFiles("#file", [
      written("a.txt", "1 4 2 5 3\n"),
      written("like-a.txt", "4 1 5 2 6\n"),
      written("zero.txt", "0 3 1 4 2\n"),
      written("b.csv", "id,moves\n1,3 1 4 2 5\n"),
      written("junk.txt", "hello\n"),
    ]);
    const asks = (name) => shows(page, "#file-problems", new RegExp(`^${name}`));
    const press = (name) => page.locator("#file-problems").getByRole("button", { name }).click();
    await asks("a.txt");
    await press("from 1");
    await asks("b.csv");
    await press("from 0");
    await asks("junk.txt");
    await press("Leave out junk.txt");
    const { boards, x } = await saved(page);
    assert.deepEqual([boards, x], [4, 4]);
    await shows(page, "#decisions", /a\.txt and files like it.*from 1.*b\.csv.*from 0.*junk\.txt is left out/);
    await page.getByRole("button", { name: "Undo" }).click();
    await asks("a.txt");
  }));

test("files that differ in their spelling or their columns are not alike", () =>
  visit(async (page) => {
    for (const [first, second] of [
      ["14253\n", "[3, 1, 4, 2, 5]\n"],
      ["id,moves\n1,1 4 2 5 3\n", "moves,who\n3 1 4 2 5,ann\n"],
      ['{"moves":[1,4,2,5,3]}\n', '{"engine":"z","moves":[3,1,4,2,5]}\n'],
    ]) {
      await page.setInputFiles("#file", [written("first", first), written("second", second)]);
      await page.locator("#file-problems").getByRole("button", { name: "from 1" }).click();
      await shows(page, "#file-problems", /^second/);
      await page.locator("#file-problems").getByRole("button", { name: "from 0" }).click();
      assert.equal((await saved(page)).x, 2);
    }
  }));

test("an option that was typed for one file is named when the next fails", () =>
  visit(async (page) => {
    await page.click("#corpus > details > summary");
    await page.fill("#corpus [name=cells]", "1,-1,0");
    await give(page, "other.txt", "1,1,1,2,2,0,0,0,0\n");
    await shows(page, "#file-problems", /An option that is set may not suit it/);
    await page.getByRole("button", { name: "Unset “Numbers for X, O and empty”" }).click();
    await page
      .locator("#file-problems")
      .getByRole("button", { name: /1,2,0$/ })
      .click();
    assert.equal((await saved(page)).x, 1);
    assert.equal(await page.inputValue("#corpus [name=cells]"), "1,2,0");
  }));

test("a file with many damaged records names the control that leaves them out", () =>
  visit(async (page) => {
    for (const [good, bad] of [
      ["XXXOO....\n", "XXXOO\n"],
      ["0 3 1 4 2\n", "0 3 z\n"],
      ['{"board":"XXXOO...."}\n', '{"board":"XX\n'],
    ]) {
      await give(page, "damaged.txt", (good + good + bad).repeat(20));
      await page.locator("#file-problems").getByRole("button", { name: "Unreadable records" }).click();
      await page.selectOption("#corpus [name=malformed]", "skip");
      const { x, skipped } = await saved(page);
      assert.deepEqual([x, skipped], [40, 20]);
      await page.locator("#file-summary").getByRole("button", { name: "Reset" }).click();
    }
  }));

test("messages are for someone in a browser", () =>
  visit(async (page) => {
    await give(page, "a.xz", Buffer.from("fd377a585a00", "hex"));
    await shows(page, "#file-problems", "This is compressed with xzUnpack it first");
    await give(page, "a.csv", `name,age\n${"Ann,30\n".repeat(30)}`);
    await shows(page, "#file-problems", /^No games were found[^`]*the manual/);
    const link = await page.locator("#file-problems a").evaluate((anchor) => anchor.href);
    assert.match(await page.evaluate(async (href) => (await fetch(href)).text(), link), /^# Formats/);
  }));

test("an empty list is no games", () =>
  visit(async (page) => {
    await give(page, "games.json", "[]");
    await shows(page, "#file-problems", "It holds no games");
  }));

test("boards that have all gone by can be played again", chromiumOnly, () =>
  visit(async (page) => {
    await page.clock.install();
    await give(page, "a.txt", `XO.......\n${"XXXOO....\n".repeat(11)}`);
    await shows(page, "#file-status", /^Judged/);
    await page.clock.runFor(10_000);
    await shows(page, "#pause", "Play again");
    await page.click("#pause");
    await shows(page, "#pause", "Pause");
    await shows(page, "#parade figure:first-child figcaption", "Pending");
  }),
);
