import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromiumOnly, give, launch, shows, tictally } from "./browser.js";

const { visit, close } = await launch({ webgpu: false });
after(close);

const cellsThatAre = (page, look) =>
  page.$$eval(
    "#board button",
    (cells, look) => cells.flatMap((cell, index) => (cell.matches(look) ? [index] : [])),
    look,
  );

async function type(page, game) {
  // Until the first example has been judged, a blank reading is no sign of an answer.
  await page.locator("#game[aria-invalid]").waitFor();
  await page.fill("#game", "");
  await shows(page, "#game-reading", "");
  await page.fill("#game", game);
}

test("pairs give A, with the winning line, and can be stepped through", () =>
  visit(async (page) => {
    await type(page, "[0,0],[2,0],[1,1],[2,1],[2,2]");
    await shows(page, "#verdict", "A");
    assert.deepEqual(await cellsThatAre(page, ".won"), [0, 4, 8]);
    await page.press("#step", "ArrowLeft");
    await shows(page, "#verdict", "Pending");
    await shows(page, "#explanation", /A is to move. With perfect play, A wins/);
    assert.deepEqual(await cellsThatAre(page, ".best"), [8]);
  }));

test("every notation gets the command's verdict", () =>
  visit(async (page) => {
    const examples = await page.$$eval("#examples button", (buttons) => buttons.map((button) => button.dataset.game));
    const others = [
      "[[0,0],[1,1],[0,1],[0,2],[1,0],[2,0]]",
      "O4 X0 O1",
      "0 3 1 4 2 5",
      "xo.xo.x..",
      '{"moves":[4,0]}',
      "id,moves\n1,0 4 8",
      "0 4 0",
    ];
    for (const game of [...examples.filter(Boolean), ...others]) {
      await type(page, game);
      await shows(page, "#game-reading", /^Read as/);
      await shows(page, "#verdict", tictally(["eval", "-e", game]).toString().trim());
    }
    await shows(page, "#explanation", /^At move 3, .*played twice/);
    await shows(page, "#game-problems", "");
  }));

test("clicks play a game, which its address brings back", async () => {
  let hash;
  await visit(async (page) => {
    await type(page, "");
    for (const [turn, cell] of [6, 0, 7, 1, 8].entries()) {
      await page.locator("#board button").nth(cell).press("Enter");
      await shows(page, "#step-name", `Move ${turn + 1} of ${turn + 1}`);
    }
    hash = new URL(page.url()).hash;
  });
  await visit(
    async (page) => {
      await shows(page, "#verdict", "X");
      assert.deepEqual(await cellsThatAre(page, ".won"), [6, 7, 8]);
    },
    { hash },
  );
});

test("clicks that come before the worker answers are all played", () =>
  visit(async (page) => {
    await type(page, "");
    await page.$$eval("#board button", (cells) => [6, 0, 7, 1, 8].forEach((cell) => cells[cell].click()));
    await shows(page, "#verdict", "X");
    assert.deepEqual(await cellsThatAre(page, ".o"), [0, 1]);
  }));

test("a click goes on from any kind of record", () =>
  visit(async (page) => {
    for (const [game, xs, os] of [
      ["[0,0]", [0], [5]],
      ["O0", [5], [0]],
      ["X........", [0], [5]],
    ]) {
      await type(page, game);
      await shows(page, "#game-reading", /^Read as/);
      await page.locator("#board button").nth(5).click();
      await page.locator("#board button:nth-child(6):not(:empty)").waitFor();
      assert.deepEqual([await cellsThatAre(page, ".x"), await cellsThatAre(page, ".o")], [xs, os], game);
    }
  }));

test("an error has its place, and a doubt has buttons that settle it", () =>
  visit(async (page) => {
    await type(page, "[0,0],[3,1]");
    await shows(page, "#game-problems", /^Line 1, column \d+: .*\[0,0\],\[3,1\]/s);
    await shows(page, "#game-problems mark", "3");
    await shows(page, "#verdict", "");
    await type(page, "1 5 8");
    await page.getByRole("button", { name: "from 1" }).click();
    await shows(page, "#verdict", "Pending");
    await page.reload();
    await shows(page, "#verdict", "Pending");
    assert.deepEqual(await cellsThatAre(page, ".x"), [0, 7]);
  }));

test("numbers are read once the options say what they mean", () =>
  visit(async (page) => {
    await type(page, "1,-1,0,-1,1,0,0,0,1");
    await shows(
      page,
      "#game-problems",
      /never guessed.*Say which stand for X, O and an empty cell; the first boards are legal:.*empty: 1,-1,0/,
    );
    await page.click("#try summary");
    await page.fill("#try [name=cells]", "1,-1,0");
    await page.keyboard.press("Tab");
    await shows(page, "#verdict", "X");
  }));

test("a rule set outlasts a click and a reload", () =>
  visit(async (page) => {
    await page.click("#try summary");
    await page.selectOption("#try [name=rules]", "x-first");
    for (const interruption of [() => page.locator("#board button").nth(5).click(), () => page.reload()]) {
      await type(page, "");
      await interruption();
      await type(page, "XXX......");
      await shows(page, "#verdict", "Invalid");
    }
  }));

test("clicks alternate on a board that O opened", () =>
  visit(async (page) => {
    await type(page, "O........");
    await shows(page, "#game-reading", /^Read as/);
    for (const cell of [1, 2, 3, 4]) await page.locator("#board button").nth(cell).click();
    await page.locator("#board button:nth-child(5):not(:empty)").waitFor();
    assert.deepEqual(
      [await cellsThatAre(page, ".x"), await cellsThatAre(page, ".o")],
      [
        [1, 3],
        [0, 2, 4],
      ],
    );
  }));

test("no button hides a bad last move, and no message names a flag", () =>
  visit(async (page) => {
    for (const game of [
      "0 3 1 4 9",
      "0 3 1 4 x",
      "4 0 8 2 1 7 x",
      "[0,0],[1,1],[2,",
      "[0,0],[1,1],[3,3]",
      "a1 b2 d4",
    ]) {
      await type(page, game);
      await page.locator("#game-problems .problem").waitFor();
      assert.doesNotMatch(await page.textContent("#try"), /--[a-z]|feature/, game);
      for (let button = 0; button < (await page.locator("#game-problems button").count()); button++) {
        assert.match(await page.locator("#game-problems button").nth(button).textContent(), /Moves count/, game);
      }
    }
  }));

test("a worked example gives its game, and a fault in it is placed", () =>
  visit(async (page) => {
    const example = (last) => `Input: moves = [[1,1],[0,0],[0,1],[2,2],${last}]\nOutput: "A"\n"OX "\n" X "\n" XO"`;
    await type(page, example("[2,1]"));
    await shows(page, "#verdict", "A");
    await shows(page, "#step-name", "Move 5 of 5");
    await type(page, example("[2,7]"));
    await shows(page, "#game-problems", /^Line 1, column 44: /);
  }));

test("a worked example is read whole, with a title, with no name, or with its list wrapped", () =>
  visit(async (page) => {
    const below = "\nOutput: A\n\nGame Board:\n\n[ A A A ]\n[ B B _ ]\n[ _ _ _ ]\n";
    for (const above of [
      "Input: @moves = ([0,0],[1,0],[0,1],[1,1],[0,2])",
      "Example 1\n\nInput: @moves = ([0,0],[1,0],[0,1],[1,1],[0,2])",
      "Input: ([0,0],[1,0],[0,1],[1,1],[0,2])",
      "Input: @moves = ([0,0],[1,0],[0,\n    1],[1,1],[0,2])",
      "Input: @moves = ([0,0],[1,0],\n    [0,1],[1,1],[0,2])",
      "Input:\nmoves = [\n [0,0],[1,0],[0,1],[1,1],[0,2]\n]",
      "input: [0,0],[1,0],[0,1],\n[1,1],[0,2]",
      "Input : [0,0],[1,0],[0,1]\n   [1,1],[0,2]",
      "**Input:** `moves = [[0,0],[1,0],[0,1],[1,1],[0,2]]`",
      "Input\n[[0,0],[1,0],[0,1],[1,1],[0,2]]",
      "moves = [[0,0],[1,0],[0,1],[1,1],[0,2]]",
    ]) {
      await type(page, above + below);
      await shows(page, "#game-reading", /Only the input of this example was read.$/);
      await shows(page, "#verdict", "A");
      await shows(page, "#step-name", "Move 5 of 5");
    }
  }));

test("only what stands between Input and Output is the game, and all of that", () =>
  visit(async (page) => {
    for (const game of [
      "Input: XXXOO....\nOutput: X\nExplanation: line = [0,1,2]",
      "Input: 0 3 1\n4 2\nOutput: winner = [0,1,2]",
      "Input:\nX|X|X\nO|O|.\n.|.|.\nOutput: X",
      "# size = (3,3)\n0 3 1 4 2",
    ]) {
      await type(page, game);
      await shows(page, "#verdict", "X");
    }
    for (const game of [
      "Input: A = [[0,0],[0,1],[0,2]]\nB = [[1,0],[1,1]]\nOutput: A",
      "Input: player = O\nmoves = [0,3,1,4,2]\nOutput: O",
    ]) {
      await type(page, game);
      await page.locator("#game-problems .problem").waitFor();
      await shows(page, "#verdict", "");
    }
  }));

const click = async (page, cell) => {
  await page.locator("#board button").nth(cell).click();
  await page.locator(`#board button:nth-child(${cell + 1}):not(:empty)`).waitFor();
};

test("options outlast a click, Clear and a reload, and one named game leaves the game in the address", () =>
  visit(async (page) => {
    await page.click("#try summary");
    await page.fill("#try [name=game]", "id");
    await page.selectOption("#try [name=base]", "1");
    await page.fill("#game", "id,move\n7,1\n7,5\n");
    await shows(page, "#step-name", "Move 2 of 2");
    const values = () => Promise.all(["game", "base"].map((name) => page.inputValue(`#try [name=${name}]`)));
    for (const [act, xs] of [
      [() => page.reload(), [0]],
      [() => click(page, 8), [0, 8]],
      [() => page.reload(), [0, 8]],
      [() => page.click("#clear"), []],
      [() => click(page, 2), [2]],
    ]) {
      await act();
      await page.waitForFunction((count) => document.querySelectorAll("#board .x").length === count, xs.length);
      await shows(page, "#verdict", "Pending");
      assert.deepEqual([await cellsThatAre(page, ".x"), await values()], [xs, ["id", "1"]]);
    }
  }));

test("Reset leaves the turn as it is, and A and B keep their names", () =>
  visit(async (page) => {
    await page.click("#try summary");
    await page.selectOption("#try [name=rules]", "any-first");
    await type(page, "B........");
    await shows(page, "#game-reading", /A and B/);
    await click(page, 1);
    await page.getByRole("button", { name: "Reset" }).click();
    await click(page, 2);
    await shows(page, "#board", "BAB");

    await page.fill("#try [name=opener]", "o");
    await type(page, "[0,0]");
    await shows(page, "#board", "B");
    await click(page, 1);
    await shows(page, "#board", "BA");
    await page.click("#clear");
    await shows(page, "#explanation", /^O is to move/);
    await click(page, 4);
    await shows(page, "#board", "O");
  }));

test("a game that was clicked goes on as one types, and an answer ends with its game even after a reload", () =>
  visit(async (page) => {
    await type(page, "1 5 8");
    await page.getByRole("button", { name: "from 1" }).click();
    await page.reload();
    await type(page, "0 4");
    await shows(page, "#board", "XO");

    await page.click("#try summary");
    await page.selectOption("#try [name=base]", "1");
    await page.fill("#try [name=opener]", "o");
    await type(page, "[1,1]");
    await shows(page, "#board", "B");
    await click(page, 1);
    assert.equal(await page.inputValue("#game"), "[1,1],[1,2]");
    await page.getByRole("button", { name: "Reset" }).click();
    await page.fill("#game", "[1,1],[1,2],[2,1]");
    await shows(page, "#board", "BAB");
    assert.deepEqual(await cellsThatAre(page, ".o"), [0, 3]);
  }));

test("a button sets its option in the form, and one that unsets it clears the form", () =>
  visit(async (page) => {
    await type(page, "1 5 8");
    await page.getByRole("button", { name: "from 1" }).click();
    assert.equal(await page.inputValue("#try [name=base]"), "1");
    await page.click("#try summary");
    await page.selectOption("#try [name=format]", "npy");
    await page.getByRole("button", { name: "Unset “Format”" }).click();
    await shows(page, "#verdict", "Pending");
    assert.equal(await page.inputValue("#try [name=format]"), "");
  }));

test("on a phone nothing moves as one types, and the verdict and Clear are in view under the board", () =>
  visit(
    async (page) => {
      const boxes = () =>
        page.$$eval("#board, #verdict, #clear, #game, #examples", (all) =>
          all.map((element) => Math.round(element.getBoundingClientRect().bottom + scrollY)),
        );
      await shows(page, "#verdict", "A");
      const before = await boxes();
      const [board, verdict, clear] = await Promise.all(
        ["#board", "#verdict", "#clear"].map((selector) => page.locator(selector).boundingBox()),
      );
      assert(verdict.y >= board.y + board.height && verdict.y < board.y + board.height + 24);
      assert(clear.y + clear.height <= 568);
      for (const [game, shown] of [
        ["", "Pending"],
        ["[0,0],[", ""],
        ["[0,0],[1,1]", "Pending"],
        ["XXXOOO...", "Invalid"],
      ]) {
        await page.fill("#game", game);
        await shows(page, "#verdict", shown);
        // An empty verdict has no height.
        const moved = (await boxes()).filter((bottom, index) => bottom !== before[index]);
        assert.equal(moved.length, shown ? 0 : 1, game);
      }
    },
    { viewport: { width: 320, height: 568 } },
  ));

test("a text that is no game is said to be none", () =>
  visit(async (page) => {
    await type(page, "asdf");
    await shows(page, "#game-problems", /^Line 1.*asdf is no board and no list of moves/);
    await shows(page, "#game-problems code >> nth=0", "asdf");
    await type(page, "# hi");
    await shows(page, "#game-problems", /nothing but titles/);
  }));

test("the page says that it is loading until it can judge", chromiumOnly, () => {
  let arrive;
  const arrived = new Promise((resolve) => (arrive = resolve));
  return visit(
    async (page) => {
      await shows(page, "#explanation", /still loading/);
      arrive();
      await shows(page, "#explanation", /three in a line/);
    },
    { prepare: (page) => page.route("**/*.wasm", (route) => arrived.then(() => route.continue())) },
  );
});

test("on a phone the board is in view and stays put, and errors and bars fit", () =>
  visit(
    async (page) => {
      const boardTop = () => page.$eval("#board", (board) => board.getBoundingClientRect().top + scrollY);
      const [top, { height }] = [await boardTop(), await page.locator("#board").boundingBox()];
      assert(top + height <= 640);
      await type(page, "");
      for (const cell of [0, 3, 1, 4, 2]) await page.locator("#board button").nth(cell).click();
      await shows(page, "#verdict", "X");
      assert.equal(await boardTop(), top);

      await type(page, "[0, 0], [2, 0], [1, 1], [2, 1], [0, 1], [0, 2], [7, 2]");
      const mark = await page.locator("#game-problems mark").boundingBox();
      assert(mark.x > 0 && mark.x + mark.width < 300);

      await page.click("#corpus > details > summary");
      await give(page, "a.txt", "XXXOO....\n".repeat(1_000_000));
      await shows(page, "#file-status", /^Judged/);
      assert((await page.locator("#totals td").first().boundingBox()).width > 200);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
    },
    { viewport: { width: 320, height: 640 } },
  ));
