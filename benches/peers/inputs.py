"""Makes the input files: one block of random games in many spellings, repeated up to the size asked for."""

import io
import json
import os
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from peers import GRID_BYTES, HAS_LINE, Tally, numpy_judge
from timing import TICTALLY, command

CELL_NAMES = [f"{row}-{column}" for row in ("top", "middle", "bottom") for column in ("left", "middle", "right")]
PROSE = (
    "you are playing a game of noughts and crosses, so think about each move before you answer. the board has nine "
    'cells; reply with "the best move" and explain why it blocks the opponent or wins the position for your side.\n'
)
PROMPTS = 50_000
GROUPS = 90_000
SHARD_GAMES = 2000
# A block of these has fewer games, or one copy of it would be larger than the size asked for.
LONG_RECORDS = ("prompts.csv", "prompts.jsonl", "embeddings.jsonl", "prose.txt")


@dataclass
class Input:
    path: Path
    tally: Tally
    size: int  # In bytes, before any compression.

    @property
    def records(self) -> int:
        return sum(self.tally)


@cache
def generated(games: int, to: str) -> bytes:
    return command(TICTALLY, "generate", "--games", games, "--to", to)


def converted(text: bytes, to: str) -> bytes:
    return command(TICTALLY, "convert", "--to", to, stdin=text)


def array(games: int, to: str) -> NDArray[Any]:
    return np.load(io.BytesIO(generated(games, to)))


def cells(games: int) -> NDArray[np.int8]:
    """Nine cells a row: 1 for X, -1 for O, 0 for empty."""
    bits = (array(games, "npy")[:, :, None] >> np.arange(9, dtype=np.uint16) & 1).astype(np.int8)
    return bits[:, 0] - bits[:, 1]


def numeric_table(games: int) -> pl.DataFrame:
    """Nine cells and a label, which as in the UCI data set says whether X has won."""
    x_won = pl.Series(HAS_LINE[array(games, "npy")[:, 0]])
    label = pl.when(x_won).then(pl.lit("positive")).otherwise(pl.lit("negative"))
    return pl.DataFrame(cells(games), CELL_NAMES, orient="row").with_columns(label=label)


def letter_table(games: int) -> pl.DataFrame:
    return numeric_table(games).with_columns(pl.col(CELL_NAMES).replace_strict({1: "x", -1: "o", 0: "b"}))


def move_table(games: int) -> pl.DataFrame:
    moves = pl.DataFrame(array(games, "npy-moves"), [f"move{turn}" for turn in range(1, 10)], orient="row")
    return moves.select(pl.all().replace(-1, None))


def csv(table: pl.DataFrame, copies: int, index: bool = False, **dialect: Any) -> bytes:
    table = pl.concat([table] * copies)
    (table.with_row_index() if index else table).write_csv(file := io.BytesIO(), **dialect)
    return file.getvalue()


def npy(rows: NDArray[Any], copies: int, order: Literal["C", "F"] = "C") -> bytes:
    np.save(file := io.BytesIO(), np.asarray(np.tile(rows, (copies, 1)), order=order))
    return file.getvalue()


def grids(games: int) -> bytes:
    return generated(games, "grid").ljust(games * GRID_BYTES, b"\n")  # A blank line after the last one too.


def with_malformed_record(lines: bytes) -> bytes:
    middle = lines.index(b"\n", len(lines) // 2) + 1
    return lines[:middle] + b"04#8\n" + lines[middle:]


def json_array(lines: bytes) -> bytes:
    return b"[\n" + lines[:-1].replace(b"\n", b",\n") + b"\n]\n"


def boards(games: int) -> pl.Series:
    return pl.Series("board", generated(games, "line").decode().split())


def with_ids(games: int) -> pl.DataFrame:
    """A UUID, the name of a model and a score before each board."""
    random = np.random.default_rng(0)
    ids = [str(uuid.UUID(bytes=random.bytes(16), version=4)) for _ in range(games)]
    models = random.choice(["small", "medium-v2", "large-instruct", "baseline"], games)
    return pl.DataFrame({"id": ids, "model": models, "score": random.random(games), "board": boards(games)})


def move_lists(games: int) -> pl.Series:
    moves = pl.Series("moves", array(games, "npy-moves")).arr.to_list()
    return moves.list.eval(pl.element().filter(pl.element() >= 0))


def with_prompts(games: int) -> pl.DataFrame:
    """About 80 words before each game, with commas, quotes and line breaks among them."""
    random = np.random.default_rng(0)
    words = random.choice(PROSE.split(" "), (PROMPTS, 100)).tolist()
    prompts = pl.Series([" ".join(row[: random.integers(60, 101)]) for row in words])
    prompts = prompts.gather(random.integers(0, PROMPTS, games))
    return pl.DataFrame({"prompt": prompts, "board": boards(games), "moves": move_lists(games)}).with_row_index("id")


def parquet(table: pl.DataFrame, copies: int) -> bytes:
    pl.concat([table] * copies).write_parquet(file := io.BytesIO())
    return file.getvalue()


def respelled(games: int, spell: Callable[[str], str]) -> pl.DataFrame:
    """An id, and a board in another spelling."""
    plain = boards(games)
    return plain.replace_strict({board: spell(board) for board in plain.unique()}).to_frame().with_row_index("id")


def emoji(board: str) -> str:
    return board.translate(str.maketrans("XO.", "❌⭕⬜"))


def json_list(board: str) -> str:
    return json.dumps([cell.strip(".") for cell in board])


def three_lines(board: str) -> str:
    return f"{board[:3]}\n{board[3:6]}\n{board[6:]}"


def lines(table: pl.DataFrame, template: str) -> bytes:
    """Each row in a template with a `{}` for each column."""
    return table.select(pl.format(template, *table.columns).str.join()).item().encode()


def all_different(games: int) -> pl.DataFrame:
    """Boards amid spaces and tabs, so that hardly two fields are alike."""
    blanks = pl.Series([f"{number:012b}".translate(str.maketrans("01", " \t")) for number in range(1 << 12)])
    padding = blanks.gather(np.random.default_rng(0).integers(0, 1 << 12, games))
    return (respelled(games, json_list)["board"] + padding).to_frame().with_row_index("id")


def move_log(games: int, copies: int) -> bytes:
    moves = pl.concat([move_lists(games)] * copies).to_frame("move").with_row_index("game")
    rows = moves.with_columns(ply=pl.int_ranges(pl.col("move").list.len())).explode("ply", "move")
    player = pl.col("ply").mod(2).replace_strict({0: "X", 1: "O"})
    return csv(rows.select("game", "ply", player.alias("player"), "move"), 1)


def with_groups(games: int) -> pl.DataFrame:
    numbers = pl.Series(np.random.default_rng(0).integers(0, GROUPS, games)).cast(pl.String)
    return with_ids(games).with_columns(model="run-" + numbers)


def with_proposals(games: int) -> pl.DataFrame:
    random = np.random.default_rng(0)
    columns = {"board": boards(games), "move": random.integers(0, 9, games), "side": random.choice(["x", "o"], games)}
    return with_ids(games).with_columns(**columns)


def marked(games: int, players: str) -> bytes:
    mark = pl.int_range(pl.len()).mod(2).replace_strict(dict(enumerate(players)))
    return lines(move_lists(games).list.eval(mark + pl.element().cast(pl.String)).list.join(" ").to_frame(), "{}\n")


def with_embeddings(games: int) -> pl.DataFrame:
    vectors = np.random.default_rng(0).normal(size=(games, 64)).astype(np.float32)
    return pl.DataFrame({"embedding": vectors, "board": boards(games)})


def move_objects(games: int) -> pl.DataFrame:
    return move_lists(games).list.eval(pl.struct(row=pl.element() // 3, col=pl.element() % 3)).to_frame()


def with_malformed_rows(rows: NDArray[np.int8]) -> NDArray[np.int8]:
    """A 7 in every other row, which makes it malformed."""
    rows[::2, 4] = 7
    return rows


# Each file's content, from the games in a block and the copies of that block.
RECIPES: dict[str, Callable[[int, int], bytes]] = {
    "grids.txt": lambda games, copies: grids(games) * copies,
    "grids-crlf.txt": lambda games, copies: grids(games).replace(b"\n", b"\r\n") * copies,
    "grids-stripped.txt": lambda games, copies: grids(games).replace(b"   \n", b"\n").replace(b" \n", b"\n") * copies,
    "pairs.txt": lambda games, copies: generated(games, "pairs") * copies,
    "pairs-spaced.txt": lambda games, copies: generated(games, "pairs").replace(b",", b", ") * copies,
    "digits.txt": lambda games, copies: generated(games, "digits") * copies,
    "digits-crlf.txt": lambda games, copies: generated(games, "digits").replace(b"\n", b"\r\n") * copies,
    "digits-malformed.txt": lambda games, copies: with_malformed_record(generated(games, "digits") * copies),
    "line.txt": lambda games, copies: generated(games, "line") * copies,
    "cells.csv": lambda games, copies: csv(letter_table(games), copies),
    "semicolons.csv": lambda games, copies: csv(letter_table(games), copies, separator=";", line_terminator="\r\n"),
    "indexed.csv": lambda games, copies: csv(letter_table(games), copies, index=True),
    "numeric.csv": lambda games, copies: csv(numeric_table(games), copies),
    "moves.csv": lambda games, copies: csv(move_table(games), copies),
    "games.jsonl": lambda games, copies: generated(games, "jsonl") * copies,
    "games.json": lambda games, copies: json_array(generated(games, "jsonl") * copies),
    "packed.npy": lambda games, copies: npy(array(games, "npy"), copies),
    "cells.npy": lambda games, copies: npy(cells(games), copies),
    "floats.npy": lambda games, copies: npy(cells(games).astype(np.float32), copies),
    "fortran.npy": lambda games, copies: npy(cells(games), copies, "F"),
    "malformed.npy": lambda games, copies: npy(with_malformed_rows(cells(games)), copies),
    "ids.csv": lambda games, copies: csv(with_ids(games), copies),
    "prompts.csv": lambda games, copies: csv(with_prompts(games).drop("moves"), copies),
    "prompts.jsonl": lambda games, copies: with_prompts(games).drop("board").write_ndjson().encode() * copies,
    "boards.parquet": lambda games, copies: parquet(boards(games).to_frame(), copies),
    "games.parquet": lambda games, copies: converted(generated(games, "digits") * copies, "parquet"),
    "objects.parquet": lambda games, copies: parquet(move_objects(games), copies),
    "empty-fields.csv": lambda games, copies: csv(letter_table(games).select(pl.all().replace("b", None)), copies),
    "emoji.csv": lambda games, copies: csv(respelled(games, emoji), copies),
    "lists.csv": lambda games, copies: csv(respelled(games, json_list), copies),
    "different.csv": lambda games, copies: csv(all_different(games), copies),
    "three-lines.jsonl": lambda games, copies: respelled(games, three_lines).write_ndjson().encode() * copies,
    "embeddings.jsonl": lambda games, copies: with_embeddings(games).write_ndjson().encode() * copies,
    "log.csv": move_log,
    "groups.csv": lambda games, copies: csv(with_groups(games), copies),
    "proposals.csv": lambda games, copies: csv(with_proposals(games), copies),
    "prose.txt": lambda games, copies: lines(with_prompts(games).select("prompt", "board"), "{}\n{}\n") * copies,
    "x-opens.txt": lambda games, copies: marked(games, "XO") * copies,
    "o-opens.txt": lambda games, copies: marked(games, "OX") * copies,
    "rows.txt": lambda games, copies: lines(respelled(games, three_lines).drop("id"), "{}\n\n") * copies,
    "captions.txt": lambda games, copies: lines(respelled(games, three_lines), "Game {}\n{}\n\n") * copies,
    "spaced.txt": lambda games, copies: generated(games, "line").replace(b"\n", b"\n\n") * copies,
    "stripped.txt": lambda games, copies: (
        lines(respelled(games, lambda board: board.replace(".", " ").rstrip()).drop("id"), "{}\n") * copies
    ),
}


class Inputs:
    """Files of at least a given size, each made on first use and kept for later runs."""

    def __init__(self, folder: Path, megabytes: int) -> None:
        self.size = megabytes * 10**6
        self.games = min(self.size // 100, 10**6)  # Too many for a branch predictor to learn.
        self.folder = folder / f"{megabytes}MB"
        self.folder.mkdir(parents=True, exist_ok=True)

    def __getitem__(self, name: str) -> Input:
        path = next(self.folder.glob(f"*x-{name}"), None) or self.make(name)
        copies = int(path.name.partition("x")[0])
        masks = array(self.games_in(name), "npy").copy()
        if name == "malformed.npy":
            masks[::2] = 1  # Both players hold a cell, which is invalid too.
        tally = numpy_judge(*masks.T[:: -1 if name == "o-opens.txt" else 1])
        return Input(path, [count * copies for count in tally], path.stat().st_size)

    def games_in(self, name: str) -> int:
        return self.games // 10 if name in LONG_RECORDS else self.games

    def make(self, name: str) -> Path:
        games = self.games_in(name)
        # Parquet packs games so well that it is sized by their number: 20 million for 300 MB.
        copies = (
            self.size // 15 // games if name.endswith(".parquet") else self.size // len(RECIPES[name](games, 1)) + 1
        )
        partial = self.folder / "partial"
        with partial.open("wb") as file:
            file.write(RECIPES[name](games, copies))
            os.fsync(file)  # Or the writing would go on during the timing.
        return partial.rename(self.folder / f"{copies}x-{name}")

    def zstd_pairs(self) -> Input:
        plain = self["pairs.txt"]
        path = plain.path.with_suffix(".zst")
        if not path.exists():
            command(TICTALLY, "convert", plain.path, "--to", "pairs", "-o", path)
        return Input(path, plain.tally, plain.size)

    def few_grids(self, games: int) -> Input:
        path = self.folder / "few-grids.txt"
        return Input(path, numpy_judge(*array(games, "npy").T), path.write_bytes(grids(games)))

    def shards(self, to: str) -> tuple[Input, Input]:
        """A folder of 2,000 small files for 300 MB, and the same games in one file."""
        games, folder, whole = self.size // 75, self.folder / f"shards-{to}", self.folder / f"whole.{to}"
        if not whole.exists():
            folder.mkdir(exist_ok=True)
            digits = generated(games, "digits").splitlines(keepends=True)
            for first in range(0, games, SHARD_GAMES):
                shard = b"".join(digits[first : first + SHARD_GAMES])
                (folder / f"{first:09}.{to}").write_bytes(converted(shard, to))
            whole.write_bytes(generated(games, to))
        tally, size = numpy_judge(*array(games, "npy").T), whole.stat().st_size
        return Input(folder, tally, size), Input(whole, tally, size)
