"""What is raced against what. Each job returns tictally's speed, then its peer's."""

import json
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import peers
from inputs import Input, Inputs
from peers import OUTCOMES, Tally
from timing import TICTALLY, Contestant, Failure, Speed, command, race

RANDOM_PLAY_ODDS = (737 / 1260, 121 / 420, 8 / 63, 0, 0)
BENCH_RUNS = 5
PIPE = ("sh", "-c", 'file=$1; shift; cat "$file" | "$@"', "sh")


@dataclass
class Job:
    name: str
    work: str
    run: Callable[[Inputs], list[Speed]]
    target: float | None = None  # The least ratio of tictally's speed to its peer's.


def tally_of(report: bytes) -> Tally:
    return [json.loads(report)[outcome] for outcome in OUTCOMES]


def fits_random_play(games: int, tally: Tally) -> bool:
    """Whether each count is within five standard deviations of its exact expectation."""
    return sum(tally) == games and all(
        abs(count - games * odds) <= 5 * math.sqrt(games * odds * (1 - odds))
        for count, odds in zip(tally, RANDOM_PLAY_ODDS, strict=True)
    )


def count(file: Input, *flags: str, piped: bool = False, skipped: int = 0) -> Contestant:
    words = (TICTALLY, "count", "--json", "--backend", "cpu", *flags)
    run = partial(command, *PIPE, file.path, *words) if piped else partial(command, *words, file.path)

    def is_right(report: bytes) -> bool:
        return tally_of(report) == file.tally and json.loads(report)["skipped"] == skipped

    return Contestant("tictally", file.records, file.size, run, is_right)


def wc(file: Input, piped: bool = False) -> Contestant:
    run = partial(command, *PIPE, file.path, "wc", "-l") if piped else partial(command, "wc", "-l", file.path)
    return Contestant("`wc -l`", file.records, file.size, run, lambda _: True)


def against_wc(file: Input, *flags: str, piped: bool = False, skipped: int = 0) -> list[Speed]:
    return race(count(file, *flags, piped=piped, skipped=skipped), wc(file, piped))


def against_peer(file: Input, name: str, peer: Callable[[Path], Tally]) -> list[Speed]:
    theirs = Contestant(name, file.records, file.size, partial(peer, file.path), lambda tally: tally == file.tally)
    return race(count(file), theirs)


def simulate(inputs: Inputs, name: str, peer: Callable[[int], Tally], peer_share: float = 1) -> list[Speed]:
    """A game for each byte of the other jobs' inputs. A slow peer plays only a share of them."""
    games, peer_games = (math.ceil(inputs.size * share / peers.BLOCK) * peers.BLOCK for share in (1, peer_share))
    run = partial(command, TICTALLY, "simulate", "--json", "--backend", "cpu", "--games", games)
    return race(
        Contestant("tictally", games, None, run, lambda report: fits_random_play(games, tally_of(report))),
        Contestant(name, peer_games, None, partial(peer, peer_games), partial(fits_random_play, peer_games)),
    )


def eval_to_file(inputs: Inputs) -> list[Speed]:
    file, output = inputs["grids.txt"], inputs.folder / "verdicts.txt"

    def is_right(_: bytes) -> bool:
        verdicts = output.read_bytes().lower()
        output.unlink()
        return [verdicts.count(f"{outcome}\n".encode()) for outcome in OUTCOMES] == file.tally

    run = partial(command, TICTALLY, "eval", "--backend", "cpu", file.path, "-o", output)
    return race(Contestant("tictally", file.records, file.size, run, is_right), wc(file))


def generate_to_file(inputs: Inputs) -> list[Speed]:
    like, output = inputs["pairs.txt"], inputs.folder / "generated.txt"

    def is_right(_: bytes) -> bool:
        tally = tally_of(command(TICTALLY, "count", "--json", output))
        output.unlink()
        return fits_random_play(like.records, tally)

    run = partial(
        command, TICTALLY, "generate", "--backend", "cpu", "--games", like.records, "--to", "pairs", "-o", output
    )
    run()
    return race(Contestant("tictally", like.records, output.stat().st_size, run, is_right), wc(like))


@cache
def bench_reports(boards: int, rows: str) -> list[Any]:
    """Several runs, since one times its rows seconds apart and the machine's speed drifts."""
    run = partial(command, TICTALLY, "bench", "--json", "--boards", boards, "--only", rows)
    return [json.loads(run()) for _ in range(BENCH_RUNS)]


def bench(inputs: Inputs, *names: str) -> list[Speed]:
    """Two rows of `tictally bench`, which checks its own answers, at its largest size."""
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


NUMBA_SCALAR = partial(peers.numba_simulate, vectorised=False)
NUMBA_VECTORISED = partial(peers.numba_simulate, vectorised=True)

TARGETS = [
    Job("grids", "`count`, box-drawn grids", lambda i: against_wc(i["grids.txt"]), 1),
    Job("pairs", "`count`, `[[row,col],...]` lists", lambda i: against_wc(i["pairs.txt"]), 1 / 3),
    Job("digits", "`count`, digit move lists", lambda i: against_wc(i["digits.txt"]), 1 / 5),
    Job(
        "csv",
        "`count`, CSV of nine cells and a label",
        lambda i: against_peer(i["cells.csv"], "Polars", peers.polars_csv),
        15,
    ),
    Job("npy", "`count`, packed `.npy`", lambda i: against_peer(i["packed.npy"], "Numba", peers.numba_packed), 1),
    Job("simulate", "`simulate` on the CPU", lambda i: simulate(i, "Numba, scalar", NUMBA_SCALAR, 1 / 4), 3),
    Job("simulate-lanes", "`simulate` on the CPU", lambda i: simulate(i, "Numba, vectorised", NUMBA_VECTORISED), 3),
    Job("cpu-tally", "`cpu-tally`", lambda i: bench(i, "cpu-tally", "cpu-read"), 0.7),
    Job("gpu-tally", "`gpu-tally`", lambda i: bench(i, "gpu-tally", "gpu-read"), 0.75),
    Job("gpu-simple", "`gpu-tally`", lambda i: bench(i, "gpu-tally", "gpu-tally-simple"), 2.5),
    Job("small", "`count`, a file of 292 grids", lambda i: against_wc(i.few_grids(292)), 1 / 5),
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
    Job("csv-numeric", "CSV, `--cells 1,-1,0`", lambda i: against_wc(i["numeric.csv"], "--cells", "1,-1,0")),
    Job("csv-moves", "CSV, a column a move", lambda i: against_wc(i["moves.csv"])),
    Job("line", "`line`", lambda i: against_wc(i["line.txt"])),
    Job("jsonl", "JSON Lines", lambda i: against_wc(i["games.jsonl"])),
    Job("json", "one JSON array", lambda i: against_wc(i["games.json"])),
    Job("npy-cells", "`.npy`, `int8 (N,9)` cells", lambda i: against_wc(i["cells.npy"], "--cells", "1,-1,0")),
    Job(
        "zstd",
        "pairs in zstd (MB and `wc -l`: uncompressed)",
        lambda i: race(count(i.zstd_pairs()), wc(i["pairs.txt"])),
    ),
    Job("eval", "`eval` of grids to a file", eval_to_file),
    Job("generate", "`generate` of pairs to a file", generate_to_file),
]

OTHER_PEERS = [
    Job("numpy-npy", "`count`, packed `.npy`", lambda i: against_peer(i["packed.npy"], "NumPy", peers.numpy_packed)),
    Job("numpy-grids", "`count`, box-drawn grids", lambda i: against_peer(i["grids.txt"], "NumPy", peers.numpy_grids)),
    Job("pgx", "`simulate` on the CPU", lambda i: simulate(i, "Pgx", peers.pgx_simulate, 1 / 500)),
]
