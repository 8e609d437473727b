"""What is raced against what. Each job returns tictally's speed, then its peers'."""

import json
import math
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyspiel
from numpy.typing import NDArray

import peers
import players
import tictally
from inputs import CELL_NAMES, Input, Inputs
from peers import OUTCOMES, Tally
from timing import SIMD, TICTALLY, Contestant, Failure, Speed, command, race

RANDOM_PLAY_ODDS = (737 / 1260, 121 / 420, 8 / 63, 0, 0)
BENCH_RUNS = 5
PIPE = ("sh", "-c", 'file=$1; shift; cat "$file" | "$@"', "sh")
# Unlike `-o`, a shell does not wait for the disk. Nor does any peer.
REDIRECT = ("sh", "-c", 'file=$1; shift; exec "$@" > "$file"', "sh")


@dataclass
class Job:
    name: str
    work: str
    run: Callable[[Inputs], list[Speed]]


def tally_of(report: bytes) -> Tally:
    return [json.loads(report)[outcome] for outcome in OUTCOMES]


def fits_play(games: int, tally: Tally, chances: Sequence[float] = RANDOM_PLAY_ODDS) -> bool:
    """Whether each count is within five standard deviations of its exact expectation."""
    return sum(tally) == games and all(
        abs(count - games * odds) <= 5 * math.sqrt(games * odds * (1 - odds))
        for count, odds in zip(tally, chances, strict=True)
    )


def count(file: Input, *flags: str, piped: bool = False, skipped: int = 0) -> Contestant:
    words = (TICTALLY, "count", "--json", "--backend", "cpu", *SIMD, *flags)
    run = partial(command, *PIPE, file.path, *words) if piped else partial(command, *words, file.path)

    def is_right(report: bytes) -> bool:
        return tally_of(report) == file.tally and json.loads(report)["skipped"] == skipped

    return Contestant("tictally", file.records, file.size, run, is_right)


def wc(file: Input, piped: bool = False) -> Contestant:
    run = partial(command, *PIPE, file.path, "wc", "-l") if piped else partial(command, "wc", "-l", file.path)
    return Contestant("`wc -l`", file.records, file.size, run, lambda _: True)


def against_wc(file: Input, *flags: str, piped: bool = False, skipped: int = 0) -> list[Speed]:
    return race(count(file, *flags, piped=piped, skipped=skipped), wc(file, piped))


def peer(file: Input, name: str, judge: Callable[[Path], Tally]) -> Contestant:
    return Contestant(name, file.records, file.size, partial(judge, file.path), file.tally.__eq__)


def against(file: Input, **judges: Callable[[Path], Tally]) -> list[Speed]:
    return race(count(file), *(peer(file, name, judge) for name, judge in judges.items()))


def grids(file: Input) -> list[Speed]:
    return race(count(file), wc(file), peer(file, "NumPy", peers.numpy_grids))


def against_reading(file: Input, columns: str = "board", *flags: str) -> list[Speed]:
    read = partial(peers.polars_read, file.path, columns.split())
    theirs = Contestant("Polars only reading", file.records, file.size, read, lambda rows: len(rows) >= file.records)
    return race(count(file, *flags), theirs)


def against_one_file(folder: Input, whole: Input) -> list[Speed]:
    return race(count(folder), replace(count(whole), name="the same in one file"))


def against_twin(file: Input, twin: Input, *flags: str) -> list[Speed]:
    return race(count(file, *flags), count(twin))


def string_array(inputs: Inputs, dtype: str) -> list[Speed]:
    file = inputs["boards.parquet"]
    strings = peers.polars_read(file.path, ["board"])["board"]
    array = strings.to_numpy().astype("S9")
    array = array.astype("U9").view("U1").reshape(-1, 9) if dtype == "U1" else array
    return race(counted_in_python(file, array), counted_in_python(file, strings))


def counted_in_python(file: Input, data: Any) -> Contestant:
    def run() -> Tally:
        tally = tictally.count(data, backend="cpu")
        return [getattr(tally, outcome) for outcome in OUTCOMES]

    return Contestant("tictally", file.records, getattr(data, "nbytes", 9 * file.records), run, file.tally.__eq__)


def polars_column(inputs: Inputs) -> list[Speed]:
    file = inputs["boards.parquet"]
    column = peers.polars_read(file.path, ["board"])["board"]
    theirs = peer(file, "Polars mapping it through a table", lambda _: peers.polars_boards(column))
    return race(counted_in_python(file, column), theirs)


def against_zstd(file: Input) -> list[Speed]:
    test = partial(command, "zstd", "-q", "-t", file.path)
    return race(count(file), Contestant("`zstd -t`", file.records, file.size, test, lambda _: True))


def audit_labels(file: Input) -> list[Speed]:
    def is_right(report: bytes) -> bool:
        return tally_of(report) == file.tally and json.loads(report)["label_mismatches"] == 0

    run = partial(command, TICTALLY, "audit", "--json", "--backend", "cpu", "--label", "label", file.path)
    return race(Contestant("tictally", file.records, file.size, run, is_right), replace(count(file), name="`count`"))


def count_by(file: Input, as_json: bool = True) -> list[Speed]:
    models = peers.polars_read(file.path, ["model"]).n_unique()

    def groups_in(report: bytes) -> list[Tally]:
        if as_json:
            return [[group[outcome] for outcome in OUTCOMES] for group in json.loads(report)["groups"].values()]
        rows = (re.findall(rb"([\d,]+) +[\d.]+%", line) for line in report.splitlines())
        return [[int(count.replace(b",", b"")) for count in row] for row in rows if len(row) == len(OUTCOMES)]

    def is_right(report: bytes) -> bool:
        groups = groups_in(report)
        return len(groups) == models and np.sum(groups, axis=0).tolist() == file.tally

    words = (TICTALLY, "count", "--backend", "cpu", *SIMD, "--by", "model", *["--json"] * as_json, file.path)
    ours = Contestant("tictally", file.records, file.size, partial(command, *words), is_right)
    return race(ours, replace(count(file), name="`count`"), peer(file, "Polars' `group_by`", peers.polars_groups))


def eval_keep_lines(file: Input) -> list[Speed]:
    output = file.path.with_name("verdicts.txt")

    def is_right(_: bytes) -> bool:
        verdicts = output.read_bytes().lower()
        output.unlink()
        return [verdicts.count(f"{outcome}\n".encode()) for outcome in OUTCOMES] == file.tally

    run = partial(command, *REDIRECT, output, TICTALLY, "eval", "--backend", "cpu", *SIMD, file.path)
    return race(
        Contestant("tictally", file.records, file.size, partial(run, "--keep"), is_right),
        Contestant("`eval`", file.records, file.size, run, is_right),
    )


def eval_keep(inputs: Inputs) -> list[Speed]:
    file, output = inputs["ids.csv"], inputs.folder / "kept.csv"

    def is_right(has_verdicts: bool, _: object) -> bool:
        kept = pl.scan_csv(output).group_by("verdict" if has_verdicts else peers.polars_verdict()).len().collect()
        output.unlink()
        return [dict(kept.rows()).get(outcome, 0) for outcome in OUTCOMES] == file.tally

    ours = partial(command, TICTALLY, "eval", "--keep", "--backend", "cpu", file.path, "-o", output)
    theirs = partial(peers.polars_rewrite, file.path, output)
    return race(
        Contestant("tictally", file.records, file.size, ours, partial(is_right, True)),
        Contestant("Polars reading and writing it", file.records, file.size, theirs, partial(is_right, False)),
    )


def positions(inputs: Inputs) -> list[Speed]:
    """As many positions as would make a CSV file of the usual size."""
    games, output = inputs.folder / "games.txt", inputs.folder / "positions.parquet"
    command(TICTALLY, "generate", "--games", inputs.size // 280, "-o", games)
    frame = pl.DataFrame(tictally.positions(games))

    def is_right(_: object) -> bool:
        written = pl.read_parquet(output)
        output.unlink()
        return written.equals(frame)

    runs = {
        "tictally": partial(command, TICTALLY, "convert", "--positions", "--backend", "cpu", games, "-o", output),
        "Polars writing that frame": partial(frame.write_parquet, output),
    }
    return race(*(Contestant(name, len(frame), None, run, is_right) for name, run in runs.items()))


def simulate(inputs: Inputs, *flags: str) -> list[Speed]:
    """A game for each byte of the other jobs' inputs, times a share that suits the player's speed."""

    def contestant(name: str, play: Callable[[int], Tally], share: float = 1) -> Contestant:
        games = math.ceil(inputs.size * share / peers.BLOCK) * peers.BLOCK
        return Contestant(name, games, None, partial(play, games), partial(fits_play, games))

    def ours(games: int) -> Tally:
        return tally_of(command(TICTALLY, "simulate", "--json", *SIMD, *flags, "--games", games))

    scalar = contestant("Numba, scalar", partial(peers.numba_simulate, vectorised=False), 1 / 4)
    if "perfect" in flags:
        games = inputs.size
        return race(Contestant("tictally", games, None, partial(ours, games), [0, 0, games, 0, 0].__eq__), scalar)
    if "gpu" in flags:
        return race(contestant("tictally", ours), scalar)
    return race(
        contestant("tictally", ours, 4),
        scalar,
        contestant("Numba, vectorised", partial(peers.numba_simulate, vectorised=True)),
        contestant("Pgx", peers.pgx_simulate, 1 / 500),
    )


def random_player(inputs: Inputs) -> tuple[tictally.Positions, NDArray[np.float64], Path]:
    """The open positions, weights for them, and a file of both."""
    boards, path = tictally.positions(all=True), inputs.folder / "player.jsonl"
    weights = np.random.default_rng(0).random((len(boards), 9)) * boards.legal
    pl.DataFrame({"board": boards.text(), "policy": weights}).write_ndjson(path)
    return boards, weights, path


def simulate_tables(inputs: Inputs, backend: str) -> list[Speed]:
    boards, weights, path = random_player(inputs)
    table, games = (
        players.alias_table(boards.board, weights),
        inputs.size // 2 // peers.BLOCK * peers.BLOCK + peers.BLOCK,
    )
    ours = partial(command, TICTALLY, "simulate", "--json", "--x-policy", path, "--o-policy", path, "--games")
    chances = list(json.loads(ours(1))["exact"].values())
    runs = {
        "tictally": lambda: tally_of(ours(games, "--backend", backend, *SIMD)),
        "Numba, scalar": partial(players.numba_tables, table, games, side_by_side=False),
        "Numba, games side by side": partial(players.numba_tables, table, games, side_by_side=True),
    }
    is_right = partial(fits_play, games, chances=chances)
    return race(*(Contestant(name, games, None, run, is_right) for name, run in runs.items()))


def rate(inputs: Inputs) -> list[Speed]:
    boards, weights, path = random_player(inputs)
    game, policy = pyspiel.load_game("tic_tac_toe"), players.open_spiel_policy(boards.text().tolist(), weights)
    runs = {
        "tictally": lambda: json.loads(command(TICTALLY, "rate", "--json", path))["exploitability"],
        "OpenSpiel's `exploitability`": partial(pyspiel.exploitability, game, policy),
    }
    is_right = partial(math.isclose, runs["tictally"]())
    return race(*(Contestant(name, len(boards), None, run, is_right) for name, run in runs.items()))


def eval_to_file(inputs: Inputs) -> list[Speed]:
    file, output = inputs["grids.txt"], inputs.folder / "verdicts.txt"

    def is_right(_: bytes) -> bool:
        verdicts = output.read_bytes().lower()
        output.unlink()
        return [verdicts.count(f"{outcome}\n".encode()) for outcome in OUTCOMES] == file.tally

    run = partial(command, TICTALLY, "eval", "--backend", "cpu", file.path, "-o", output)
    return race(Contestant("tictally", file.records, file.size, run, is_right), wc(file))


def generate(games: int, to: str, output: Path) -> Contestant:
    def is_right(_: bytes) -> bool:
        tally = tally_of(command(TICTALLY, "count", "--json", output))
        output.unlink()
        return fits_play(games, tally)

    words = (TICTALLY, "generate", "--backend", "cpu", *SIMD, "--games", games, "--to", to)
    return Contestant("tictally", games, None, partial(command, *REDIRECT, output, *words), is_right)


def generate_against_wc(inputs: Inputs, like: str, to: str) -> list[Speed]:
    """As many games as the input `like` has."""
    file, result = inputs[like], inputs.folder / "result"
    generate(file.records, to, result).run()
    size = result.stat().st_size
    ours = generate(file.records, to, inputs.folder / "generated")
    return race(replace(ours, size=size), wc(Input(result, file.tally, size)))


def generate_parquet(inputs: Inputs) -> list[Speed]:
    output = inputs.folder / "generated.parquet"
    ours = generate(inputs["games.parquet"].records, "parquet", output)
    ours.run()
    write = partial(pl.read_parquet(output).write_parquet, output)
    return race(ours, replace(ours, name="Polars writing that frame", run=write))


@cache
def bench_reports(boards: int, rows: str) -> list[Any]:
    """Several runs, since one times its rows seconds apart and the machine's speed drifts."""
    run = partial(command, TICTALLY, "bench", "--json", "--boards", boards, "--only", rows)
    return [json.loads(run()) for _ in range(BENCH_RUNS)]


def bench(inputs: Inputs, *names: str) -> list[Speed]:
    """Some rows of `tictally bench`, which checks its own answers, at its largest size."""
    boards, on_gpu = inputs.size // 4, names[0].startswith("gpu")
    reports = bench_reports(boards, "gpu-read,gpu-tally,gpu-tally-simple" if on_gpu else "cpu-read,cpu-tally")
    where = " on a software adapter" * any(adapter["software"] for adapter in reports[0]["adapters"])

    def speed(name: str) -> Speed:
        rows = [row for report in reports for row in report["results"] if row["name"] == name]
        if not rows:
            raise Failure(f"`tictally bench` did not measure {name}")
        # A card may run the simple tally only up to a smaller size.
        size = max(row["boards"] for row in rows)
        median = statistics.median(row["boards_per_second"] for row in rows if row["boards"] == size)
        return Speed(f"`{name}`{where}", size, 4 * size, size / median)

    return [speed(name) for name in names]


CELLS = ("--cells", "1,-1,0")

PEERS = [
    Job("grids", "`count`, box-drawn grids", lambda i: grids(i["grids.txt"])),
    Job("pairs", "`count`, `[[row,col],...]` lists", lambda i: against_wc(i["pairs.txt"])),
    Job("digits", "`count`, digit move lists", lambda i: against_wc(i["digits.txt"])),
    Job("csv", "`count`, CSV of nine cells and a label", lambda i: against(i["cells.csv"], Polars=peers.polars_csv)),
    Job("csv-ids", "`count`, CSV with a UUID, a model and a score", lambda i: against_reading(i["ids.csv"])),
    Job("csv-prompts", "`count`, CSV with a quoted prompt of 80 words", lambda i: against_reading(i["prompts.csv"])),
    Job(
        "jsonl-prompts",
        "`count`, JSON Lines with such a prompt",
        lambda i: against_reading(i["prompts.jsonl"], "moves"),
    ),
    Job(
        "csv-empty",
        "`count`, CSV of nine cells with empty fields",
        lambda i: against_reading(i["empty-fields.csv"], " ".join(CELL_NAMES)),
    ),
    Job("csv-emoji", "`count`, CSV of emoji boards", lambda i: against_reading(i["emoji.csv"])),
    Job("csv-lists", "`count`, CSV with a JSON list of cells", lambda i: against_reading(i["lists.csv"])),
    Job("csv-different", "the same, with no two fields alike", lambda i: against_reading(i["different.csv"])),
    Job(
        "jsonl-rows",
        "`count`, JSON Lines with a board of three lines",
        lambda i: against_reading(i["three-lines.jsonl"]),
    ),
    Job(
        "log",
        "`count --game`, CSV with a row for each move",
        lambda i: against_reading(i["log.csv"], "game ply player move", "--game", "game"),
    ),
    Job("prose", "`count --extract`, boards amid prose", lambda i: against_wc(i["prose.txt"], "--extract")),
    Job("shards", "`count`, a folder of 2,000 files of pairs", lambda i: against_one_file(*i.shards("pairs"))),
    Job("shards-parquet", "the same in Parquet", lambda i: against_one_file(*i.shards("parquet"))),
    Job("parquet", "`count`, Parquet of boards as strings", lambda i: against_reading(i["boards.parquet"])),
    Job(
        "parquet-moves",
        "`count`, Parquet of boards and lists of moves, as `generate` writes",
        lambda i: against_reading(i["games.parquet"], "board moves"),
    ),
    Job("polars-column", "Python's `count`, a Polars column of those", polars_column),
    Job("zstd", "`count`, pairs in a `.zst` that tictally wrote", lambda i: against_zstd(i.zstd_pairs())),
    Job(
        "npy",
        "`count`, packed `.npy`",
        lambda i: against(i["packed.npy"], Numba=peers.numba_packed, NumPy=peers.numpy_packed),
    ),
    Job("audit", "`audit --label`, CSV of nine cells and a label", lambda i: audit_labels(i["cells.csv"])),
    Job("by", "`count --by`, the CSV with a UUID", lambda i: count_by(i["ids.csv"])),
    Job("by-many", "the same with 90,000 groups", lambda i: count_by(i["groups.csv"], as_json=False)),
    Job("by-many-json", "the same with `--json`", lambda i: count_by(i["groups.csv"])),
    Job("keep", "`eval --keep`, the CSV with a UUID", eval_keep),
    Job("keep-lines", "`eval --keep`, a board to a line", lambda i: eval_keep_lines(i["line.txt"])),
    Job("generate-parquet", "`generate` to Parquet", generate_parquet),
    Job("generate-digits", "`generate` to `digits`", lambda i: generate_against_wc(i, "digits.txt", "digits")),
    Job("generate-moves", "`generate` to `npy-moves`", lambda i: generate_against_wc(i, "digits.txt", "npy-moves")),
    Job("positions", "`convert --positions` to Parquet", positions),
    Job("simulate", "`simulate` on the CPU", lambda i: simulate(i, "--backend", "cpu")),
    Job(
        "simulate-perfect",
        "the same, perfect against perfect",
        lambda i: simulate(i, "--backend", "cpu", "--x-policy", "perfect", "--o-policy", "perfect"),
    ),
    Job("simulate-shader", "`simulate` in the shader", lambda i: simulate(i, "--backend", "gpu")),
    Job("tables", "`simulate` on the CPU, table against table", lambda i: simulate_tables(i, "cpu")),
    Job("tables-shader", "the same in the shader", lambda i: simulate_tables(i, "gpu")),
    Job("rate", "`rate`, JSON Lines of 4,520 positions", rate),
    Job("cpu-tally", "`cpu-tally`", lambda i: bench(i, "cpu-tally", "cpu-read")),
    Job("gpu-tally", "`gpu-tally`", lambda i: bench(i, "gpu-tally", "gpu-read", "gpu-tally-simple")),
    Job("small", "`count`, a file of 292 grids", lambda i: against_wc(i.few_grids(292))),
]

VARIANTS = [
    Job("grids-crlf", "grids, CRLF", lambda i: against_wc(i["grids-crlf.txt"])),
    Job("grids-stripped", "grids, trailing spaces stripped", lambda i: against_wc(i["grids-stripped.txt"])),
    Job("grids-pipe", "grids through a pipe (`wc -l` too)", lambda i: against_wc(i["grids.txt"], piped=True)),
    Job("pairs-spaced", "pairs, spaces after commas", lambda i: against_wc(i["pairs-spaced.txt"])),
    Job("digits-crlf", "digits, CRLF", lambda i: against_wc(i["digits-crlf.txt"])),
    Job(
        "digits-malformed",
        "digits, one malformed record skipped",
        lambda i: against_wc(i["digits-malformed.txt"], "--malformed", "skip", skipped=1),
    ),
    Job("csv-semicolons", "CSV, semicolons and CRLF", lambda i: against_wc(i["semicolons.csv"])),
    Job("csv-indexed", "CSV with an index column", lambda i: against_wc(i["indexed.csv"])),
    Job("csv-numeric", "CSV, `--cells 1,-1,0`", lambda i: against_wc(i["numeric.csv"], *CELLS)),
    Job("csv-moves", "CSV, a column a move", lambda i: against_wc(i["moves.csv"])),
    Job("line", "`line`", lambda i: against_wc(i["line.txt"])),
    Job("jsonl", "JSON Lines", lambda i: against_wc(i["games.jsonl"])),
    Job("json", "one JSON array", lambda i: against_wc(i["games.json"])),
    Job("npy-cells", "`.npy`, `int8 (N,9)` cells", lambda i: against_wc(i["cells.npy"], *CELLS)),
    Job("npy-floats", "the same as `float32`", lambda i: against_wc(i["floats.npy"], *CELLS)),
    Job("npy-fortran", "the same in Fortran order", lambda i: against_wc(i["fortran.npy"], *CELLS)),
    Job(
        "npy-malformed",
        "the same, half of the rows malformed and counted as invalid",
        lambda i: against_wc(i["malformed.npy"], *CELLS, "--malformed", "invalid"),
    ),
    Job("eval", "`eval` of grids to a file", eval_to_file),
    Job("generate", "`generate` of pairs to a file", lambda i: generate_against_wc(i, "pairs.txt", "pairs")),
]

TWINS = [
    Job(
        "o-opens",
        "marked lists that O opens | that X opens",
        lambda i: against_twin(i["o-opens.txt"], i["x-opens.txt"]),
    ),
    Job("captions", "grids with captions | without", lambda i: against_twin(i["captions.txt"], i["rows.txt"])),
    Job("spaced", "a blank line between boards | `line`", lambda i: against_twin(i["spaced.txt"], i["line.txt"])),
    Job("stripped", "trailing spaces stripped | `line`", lambda i: against_twin(i["stripped.txt"], i["line.txt"])),
    Job(
        "grade",
        "`--grade` on a CSV | `count`",
        lambda i: against_twin(i["proposals.csv"], i["proposals.csv"], "--grade", "move"),
    ),
    Job(
        "side",
        "`--side` on a CSV | `count`",
        lambda i: against_twin(i["proposals.csv"], i["proposals.csv"], "--side", "side"),
    ),
    Job(
        "embeddings",
        "JSON Lines with an embedding | with a prompt",
        lambda i: against_twin(i["embeddings.jsonl"], i["prompts.jsonl"]),
    ),
    Job(
        "objects",
        "Parquet lists of `{row, col}` | of cells",
        lambda i: against_twin(i["objects.parquet"], i["games.parquet"]),
    ),
    Job("s9", "an `S9` array in Python | a Polars column", lambda i: string_array(i, "S9")),
    Job("u1", "a `U1` array in Python | the same", lambda i: string_array(i, "U1")),
]
