// "Try it": one game, step by step. The address holds its text and settings.

import { readAddress, writeAddress } from "./address.js";
import { paint } from "./board.js";
import { Client } from "./client.js";
import { byId, capitalised, counted, make } from "./dom.js";
import { blamingOptions, plainProblem, problemView } from "./problem.js";
import type { Judged, Problem, Remedy, Settings, Step } from "./protocol.js";
import { blanks, Options, withoutBlanks } from "./settings.js";

const client = new Client();
const text = byId<HTMLTextAreaElement>("game");
const slider = byId<HTMLInputElement>("step");
const cells = Array.from({ length: 9 }, (_, cell) => make("button", { onclick: () => play(cell) }));
const options = new Options(byId("game-settings"), byId("game-summary"), changeOptions);
/** The settings that go with a text which the page wrote. They override the form's, which were meant for another text. */
let own: Settings = {};
let judgedText = "";
let judged: Judged | undefined;
let judging = Promise.resolve();
let playing = Promise.resolve();

function explain({ outcome, verdict, why, solution }: Step): string {
  if (why) return `${capitalised(why)}.`;
  if (outcome === "draw") return "The board is full, and nobody has a line.";
  if (outcome !== "pending") return `${verdict} has three in a line.`;
  if (!solution) return "Nobody has a line yet.";
  const end = solution.value === "Draw" ? "it is a draw" : `${solution.value} wins`;
  return `${solution.toMove} is to move. With perfect play, ${end}.`;
}

function showStep(): void {
  const index = slider.valueAsNumber;
  const step = judged?.steps[index];
  const moves = judged?.moves ?? [];
  paint(cells, step ?? { cells: ".........", outcome: "pending", line: [] }, judged?.players);
  cells.forEach((button, cell) => {
    const isBest = step?.solution?.best.includes(cell) ?? false;
    button.classList.toggle("best", isBest);
    button.classList.toggle("latest", moves[index - 1] === cell);
    button.ariaDisabled = String(!step?.after[cell]);
    const role = isBest ? ", a best move" : step?.line.includes(cell) ? ", in the winning line" : "";
    button.ariaLabel = `Row ${Math.floor(cell / 3) + 1}, column ${(cell % 3) + 1}: ${button.textContent || "empty"}${role}`;
  });
  Object.assign(byId("verdict"), { textContent: step?.verdict ?? "", className: step?.outcome ?? "" });
  byId("explanation").textContent = step ? explain(step) : "";
  byId("stepper").classList.toggle("unused", moves.length === 0);
  byId("step-name").textContent = `Move ${index} of ${moves.length}`;
}

/** A setting that passes over some of a typed game would hide its fault, and judge another game. */
function hidesText({ choices }: Remedy, game: string): boolean {
  const hiding = ["malformed", "pad", "eos", "extract", ...(game.trim().includes("\n") ? [] : ["columns", "header"])];
  return choices.some((choice) => hiding.some((name) => name in choice && choice[name] !== ""));
}

function problemsOf(answer: Judged | { problem: Problem }, game: string): Problem[] {
  if ("problem" in answer) {
    const remedies = answer.problem.remedies.filter((remedy) => !hidesText(remedy, game));
    return [blamingOptions({ ...answer.problem, remedies }, options.settings)];
  }
  if (judged) return answer.warnings;
  return [plainProblem("this holds no game, but only a title or a comment: type moves such as 4 0 8, or nine cells")];
}

async function judge(): Promise<void> {
  const game = (judgedText = text.value);
  const answer = await client.ask("judge", { text: game, settings: withoutBlanks({ ...options.take(), ...own }) });
  // A text that gave no record has no verdict, unless it is a game yet to begin.
  judged = "problem" in answer || (answer.records === 0 && game.trim()) ? undefined : answer;
  byId("game-problems").replaceChildren(...problemsOf(answer, game).map((problem) => problemView(problem, options)));
  const notes = [
    judged?.readAs && `Read as ${judged.readAs}.`,
    judged?.isExample && "Only the input of this example was read.",
    judged && judged.records > 1 && `This is the first of ${counted(judged.records, "record")}.`,
  ];
  byId("game-reading").textContent = notes.filter(Boolean).join(" ");
  text.ariaInvalid = String(!judged);
  slider.value = slider.max = String(judged?.moves.length ?? 0);
  showStep();
}

function judgeAndShare(): void {
  writeAddress({ game: text.value, settings: options.settings, answered: options.answered, own });
  judging = judge();
}

/** A move that is added or taken back leaves it the same game. Any other text needs settings of its own. */
function edit(): void {
  const isSameGame =
    text.value && judgedText && (text.value.startsWith(judgedText) || judgedText.startsWith(text.value));
  if (!isSameGame) {
    own = {};
    options.forgetAnswers();
  }
  judgeAndShare();
}

/** An option that the user sets is meant for this text. One that is cleared leaves the text what it needs. */
function changeOptions(names: string[]): void {
  const { settings } = options;
  own = Object.fromEntries(Object.entries(own).filter(([name]) => !(names.includes(name) && name in settings)));
  judgeAndShare();
}

/** For a text that the page wrote. Of the form, only the rules and the choice of who opens bear on it. */
function enter(game: string, settings: Settings = {}): void {
  const bears = ([name, value]: [string, string]): boolean =>
    name === "rules" || (name === "opener" && /^[xo]$/i.test(value));
  const idle = Object.entries(options.settings).filter((setting) => !bears(setting));
  own = { ...blanks(idle.map(([name]) => name)), ...settings };
  text.value = game;
  judgeAndShare();
}

/** A click waits for the worker's answer to what came before it, or it would play on an older board. */
function play(cell: number): void {
  playing = playing.then(async () => {
    await judging;
    const next = judged?.steps[slider.valueAsNumber]?.after[cell];
    if (next) enter(next.game, next.settings);
  });
}

function stepBy(moves: number): void {
  slider.valueAsNumber += moves;
  showStep();
}

function load(): void {
  const shared = readAddress();
  // Settings that the form cannot hold are passed on, to be refused by name.
  own = { ...options.replace(shared?.settings ?? {}, shared?.answered ?? []), ...shared?.own };
  text.value = shared?.game ?? byId("examples").querySelector("button")?.dataset.game ?? "";
  judging = judge();
}

export function startTry(): void {
  byId("board").append(...cells);
  text.oninput = edit;
  slider.oninput = showStep;
  byId("back").onclick = (): void => stepBy(-1);
  byId("forward").onclick = (): void => stepBy(1);
  for (const example of byId("examples").querySelectorAll("button")) {
    example.onclick = (): void => enter(example.dataset.game ?? "");
  }
  byId("clear").onclick = (): void => enter("");
  onhashchange = load;
  load();
}
