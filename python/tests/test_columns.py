"""Data frames, Parquet and Arrow files, as the usual libraries make them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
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


def test_frames_with_odd_columns_beside_the_boards():
    boards, expected = ["XXXOO....", "XOXXOOOXX", "XO......."], tictally.Tally(x=1, draw=1, pending=1)
    frames = [
        pd.DataFrame({"after": boards}, index=pd.Index(["........."] * 3, name="board")),
        pd.DataFrame({"x": [7, 0o615, 1], "o": [24, 0o162, 2]}, dtype="uint16").iloc[[2, 0, 1]],
        pl.DataFrame({"board": boards, "nothing": [None] * 3, "empty": [[], [], []]}),
        pa.table({"board": pc.run_end_encode(pa.array(boards))}),
        pa.table({"moves": pa.array([[0, 3, 1, 4, 2], [0, 1, 2, 4, 3, 5, 7, 6, 8], [0, 1]], pa.list_view(pa.int8()))}),
    ]
    assert [tictally.count(frame) for frame in frames] == [expected] * len(frames)


def test_large_values_leave_room_in_the_sample():
    images = pa.table({"image": [b"\xff" * 400_000] * 4, "board": [None, *["XXXOO...."] * 3]})
    assert tictally.count(images, columns="board", malformed="invalid") == tictally.Tally(x=3, invalid=1)


def test_tables_with_no_rows(tmp_path):
    empty = pl.DataFrame(schema={"id": pl.Int64, "board": pl.String})
    empty.write_parquet(tmp_path / "polars.parquet")
    empty.write_ipc(tmp_path / "polars.arrow")
    feather.write_feather(empty.to_arrow(), tmp_path / "arrow.feather")
    for data in [empty, *tmp_path.iterdir()]:
        assert tictally.count(data) == tictally.Tally()
