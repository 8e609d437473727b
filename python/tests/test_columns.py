"""Data frames, Parquet and Arrow files, as the usual libraries make them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest

import tictally

ROWS = 70_000
PADDED = tictally.generate(ROWS, seed=5, moves=True)
OUTCOMES = tictally.evaluate(PADDED, notation="moves")
MOVES = [[cell for cell in game if cell >= 0] for game in PADDED.tolist()]
CELLS = np.zeros((ROWS, 10), np.int8)
for turn in range(9):
    CELLS[np.arange(ROWS), PADDED[:, turn]] = 1 - turn % 2 * 2
CELLS = CELLS[:, :9]
MARKS = np.array([".", "X", "O"])[CELLS]
BOARDS = ["".join(row) for row in MARKS]
NUMERIC = {"cells": (1, -1, 0)}

TABLES = {
    "strings": ({"board": BOARDS}, {}),
    "dictionary": ({"board": pa.array(BOARDS).dictionary_encode()}, {}),
    "long strings": ({"moves": [str(game) for game in MOVES]}, {}),
    "moves": ({"moves": MOVES}, {}),
    "pairs": ({"moves": [[divmod(cell, 3) for cell in game] for game in MOVES]}, {}),
    "nested": ({"game": [{"moves": game, "note": "a"} for game in MOVES]}, {}),
    "move columns": ({f"move{at}": pa.array(PADDED[:, at], mask=PADDED[:, at] < 0) for at in range(9)}, {}),
    "nine numbers": ({f"c{at}": CELLS[:, at].astype(float) for at in range(9)}, NUMERIC),
    "nine marks": ({f"c{at}": pa.array(MARKS[:, at], mask=CELLS[:, at] == 0) for at in range(9)}, {}),
    "lists of cells": ({"board": CELLS.tolist()}, NUMERIC),
    "grids": ({"board": CELLS.reshape(-1, 3, 3).tolist()}, NUMERIC),
    "planes": (
        {"obs": np.stack([CELLS == 1, CELLS == -1], 1).reshape(-1, 2, 3, 3).astype(int).tolist()},
        {"planes": "x,o"},
    ),
}


def table(columns):
    when = pa.array(np.arange(ROWS), pa.timestamp("ms"))
    return pa.table({"id": np.arange(ROWS), "when": when, "score": np.linspace(0, 1, ROWS), **columns})


@pytest.mark.parametrize("kind", TABLES)
def test_each_type_of_column_from_each_library(kind, tmp_path):
    columns, options = TABLES[kind]
    arrow = table(columns)
    polars = pl.from_arrow(arrow)
    pq.write_table(arrow, tmp_path / "arrow.parquet", row_group_size=30_000)
    feather.write_feather(arrow, tmp_path / "arrow.feather")
    polars.write_parquet(tmp_path / "polars.parquet")
    polars.write_ipc(tmp_path / "polars.arrow", compression="zstd")
    polars.write_ipc_stream(tmp_path / "polars.arrows")
    for data in [arrow, polars, arrow.to_pandas(), arrow.to_reader(9999), *tmp_path.iterdir()]:
        assert np.array_equal(tictally.evaluate(data, **options), OUTCOMES), type(data)
    assert tictally.count(polars, **options).read_as.startswith("Arrow (column")
    for data in [arrow.slice(1234, 5000), polars[1234:6234]]:
        assert np.array_equal(tictally.evaluate(data, **options), OUTCOMES[1234:6234])


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_each_codec(codec, tmp_path):
    path = tmp_path / "games.parquet"
    pq.write_table(table({"board": BOARDS}), path, compression=codec, use_dictionary=False, write_page_checksum=True)
    assert np.array_equal(tictally.evaluate(path), OUTCOMES)
    chunk, damaged = pq.read_metadata(path).row_group(0).column(3), bytearray(path.read_bytes())
    damaged[chunk.data_page_offset + chunk.total_compressed_size - 100] ^= ord("X") ^ ord("O")
    path.write_bytes(damaged)
    with pytest.raises(ValueError, match=r"games\.parquet: the Parquet data is cut off or damaged"):
        tictally.count(path)


def test_lone_columns_and_their_nulls():
    boards = [*BOARDS, None]
    columns = [pa.array(boards), pa.chunked_array([boards[:5], boards[5:]]), pl.Series(boards), pd.Series(boards)]
    for data in [*columns, pl.Series(boards, dtype=pl.Categorical), pl.Series([*MOVES, None]), boards]:
        with pytest.warns(match="skipped 1 malformed"):
            assert np.array_equal(tictally.evaluate(data, malformed="skip"), OUTCOMES)
        with pytest.raises(ValueError, match=rf"row {ROWS + 1} \(data\[{ROWS}\]\): this row is null"):
            tictally.count(data)


def test_a_long_reply_is_not_escaped_past_the_limit():
    assert tictally.count(["\x01" * 200_000 + " XXXOO...."], extract=True) == tictally.Tally(x=1)


def test_a_row_for_each_move_in_parquet(tmp_path):
    rows = [(2**60 + game, cell) for game, moves in enumerate(MOVES[:3000]) for cell in moves]
    pl.DataFrame(rows, ["game", "cell"], orient="row").write_parquet(tmp_path / "moves.parquet")
    assert np.array_equal(tictally.evaluate(tmp_path / "moves.parquet", game="game"), OUTCOMES[:3000])


def test_an_error_in_a_stream_is_no_short_count():
    def batches():
        yield pa.record_batch({"board": BOARDS})
        raise OSError("the disk is gone")

    with pytest.raises(ValueError, match="the disk is gone"):
        tictally.count(pa.RecordBatchReader.from_batches(pa.schema({"board": pa.string()}), batches()))
