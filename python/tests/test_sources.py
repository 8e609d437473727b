"""Each kind of object gets to its rows, or is refused."""

import datetime as dt

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tictally
from tictally import Tally

BOARDS = ["XXXOO....", "XO.......", "XOXXOOOXX"]
EXPECTED = Tally(x=1, draw=1, pending=1)


def test_hugging_face_datasets():
    dataset = datasets.Dataset.from_dict({"id": [1, 2, 3], "board": BOARDS})
    for data in [dataset, dataset.with_format("numpy"), dataset.to_iterable_dataset(), dataset["board"]]:
        assert tictally.count(data, malformed="invalid") == EXPECTED
    assert tictally.evaluate(dataset.select([2, 0])).tolist() == [tictally.Outcome.DRAW, tictally.Outcome.X]
    assert tictally.count(dataset.filter(lambda row: row["id"] > 5)) == Tally()
    with pytest.raises(TypeError, match="DatasetDict"):
        tictally.count(datasets.DatasetDict(train=dataset), malformed="invalid")


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_two_uint16_columns_go_by_their_names(make):
    def frame(**columns):
        return make({name: np.array(values, np.uint16) for name, values in columns.items()})

    assert tictally.count(frame(o=[24], x=[7])) == tictally.count(frame(x_mask=[7], o_mask=[24])) == Tally(x=1)
    log = frame(game=[1] * 5, cell=[0, 3, 1, 4, 2])
    assert tictally.count(log, game="game") == Tally(x=1)
    with pytest.raises(ValueError):
        tictally.count(log)


def test_packed_boards_in_frames_without_names():
    boards = tictally.generate(100)
    for data in [pd.DataFrame(boards), pl.DataFrame(boards), pl.Series(boards)]:
        assert tictally.count(data) == tictally.count(boards)


def test_a_null_row_of_fixed_width_is_malformed():
    for kind in [pl.Int8, pl.UInt16, pl.Float32]:
        series = pl.Series([[0, 3, 1, 4, 2], None], dtype=pl.Array(kind, 5))
        assert tictally.count(series, notation="moves", malformed="invalid") == Tally(x=1, invalid=1)
    with pytest.raises(ValueError, match="nulls"):
        tictally.count(pl.Series([[7, 24], None], dtype=pl.Array(pl.UInt16, 2)))


def test_a_column_of_nulls_beside_a_time(tmp_path):
    columns = {"board": BOARDS, "nothing": [None] * 3, "when": [dt.datetime(2020, 1, 2)] * 3}
    for frame in [pl.DataFrame(columns), pd.DataFrame(columns)]:
        tally = tictally.count(frame)
        assert tally == EXPECTED and tally.read_as.startswith("Arrow")
        assert tictally.convert(frame, tmp_path / "a.parquet", keep=True) == 3
    assert tictally.count(pd.DataFrame(columns | {"mixed": [1, "a", None]})) == EXPECTED


def test_a_list_of_paths_is_its_files(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b"]
    paths[0].write_text(BOARDS[0])
    paths[1].write_text("\n".join(BOARDS[1:]))
    names = [str(path) for path in paths]
    for data in [paths, names, tuple(names), np.array(names), pd.Series(names)]:
        assert tictally.count(data) == EXPECTED
        assert tictally.audit(BOARDS, against=data, malformed="invalid")["overlap"] == 3
    with pytest.raises(FileNotFoundError):
        tictally.count(["missing.csv", "lost.parquet"], malformed="invalid")
    with pytest.raises(ValueError, match="the data itself"):
        tictally.convert(paths, paths[0], to="line")


def test_a_capsule_that_has_been_read_is_refused():
    class Array:
        capsules = pa.array(BOARDS).__arrow_c_array__()

        def __arrow_c_array__(self):
            return self.capsules

    class Stream:
        capsule = pa.chunked_array([BOARDS]).__arrow_c_stream__()

        def __arrow_c_stream__(self):
            return self.capsule

    for data in [Array(), Stream()]:
        assert tictally.count(data) == EXPECTED
        with pytest.raises(ValueError, match="read already"):
            tictally.count(data)


def test_an_npz_goes_by_its_names(tmp_path):
    path, order = tmp_path / "a.npz", np.tile(np.arange(9), (3, 1))
    marks = np.array([list(board) for board in BOARDS])
    for boards in [np.array(BOARDS), np.array(BOARDS, "S"), marks, marks.reshape(3, 3, 3), np.asfortranarray(marks)]:
        np.savez(path, order=order, board=boards)
        assert tictally.count(path) == EXPECTED
    np.savez(path, order=order, board=np.array(BOARDS, object))
    with pytest.raises(ValueError, match="astype"):
        tictally.count(path)
    np.savez(path, policy=order, value=np.zeros(3))
    with pytest.raises(ValueError, match='give columns="policy"'):
        tictally.count(path)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_large_member_in_fortran_order(save, tmp_path):
    moves = tictally.generate(200_000, moves=True)
    save(tmp_path / "a.npz", moves=np.asfortranarray(moves))
    assert np.array_equal(tictally.evaluate(tmp_path / "a.npz"), tictally.evaluate(moves))


def test_masks_in_any_arrow_source():
    table = pa.table({"o": pa.array([24, 1], pa.uint16()), "x": pa.array([7, 0], pa.uint16())})
    lists = pl.Series([[7, 24], [0, 1]], dtype=pl.List(pl.UInt16))
    for data in [datasets.Dataset(table), table.to_reader(), table.to_pandas().astype("UInt16"), lists]:
        assert tictally.count(data) == Tally(x=1, pending=1)
    assert tictally.count(pl.Series([[0, 3, 1, 4, 2], [0, 1]], dtype=pl.List(pl.UInt16))) == Tally(x=1, pending=1)


def test_a_row_of_a_frame_is_one_record():
    assert tictally.count(pd.Series([0, 3, 1, 4, 2, -1, -1, -1, -1])) == Tally(x=1)


def test_paths_in_any_container_and_prose_that_ends_like_one(tmp_path):
    path = tmp_path / "boards"
    path.write_text("\n".join(BOARDS))
    for data in [[bytes(path)], pa.array([str(path)]), [[str(path)], []]]:
        assert tictally.count(data, malformed="invalid") == EXPECTED
    with pytest.raises(FileNotFoundError):
        tictally.count([str(tmp_path / "missing.pq")], malformed="invalid")
    assert tictally.count(["It ended XXXOO.... as in log.txt"], extract=True) == Tally(x=1)


def test_lazy_frames_and_odd_objects_beside_the_boards():
    assert tictally.count(pl.LazyFrame({"board": BOARDS})) == EXPECTED
    assert tictally.count(pd.DataFrame({"board": BOARDS, "odd": [1j, object(), "a"]})) == EXPECTED


def test_an_empty_first_shard_has_the_columns_that_it_names(tmp_path):
    frame = pl.DataFrame({"board": BOARDS})
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    frame.clear().write_parquet(paths[0])
    frame.write_parquet(paths[1])
    assert tictally.convert(paths, tmp_path / "out.csv") == 3
    with pytest.raises(ValueError, match="nope"):
        tictally.count(paths[0], columns="nope")
