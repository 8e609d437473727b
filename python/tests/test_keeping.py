"""What is kept is unchanged, and what is written opens elsewhere."""

import datetime as dt
import decimal
import subprocess
import sys
import uuid

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tictally

BOARDS = ["XXXOO....", "XO.......", "XOXXOOOXX", "X........"]


def kept(tmp_path, **options):
    tictally.convert(tmp_path / "in.parquet", tmp_path / "out.parquet", keep=True, **options)
    return tmp_path / "out.parquet"


@pytest.mark.parametrize("verdicts", [False, True])
def test_arrow_types_and_metadata(verdicts, tmp_path):
    table = pa.table(
        {
            "board": BOARDS,
            "id": pa.array([uuid.UUID(int=n).bytes for n in range(4)], pa.uuid()),
            "json": pa.array(['{"a":1}', None, "[]", "2"], pa.json_()),
            "wide": pa.array([decimal.Decimal(10**70 + n) for n in range(4)], pa.decimal256(76, 0)),
            "zoned": pa.array(range(4), pa.timestamp("us", "Asia/Tokyo")),
            "took": pa.array(range(4), pa.duration("s")),
            "grade": pa.DictionaryArray.from_arrays([1, 0, None, 1], ["low", "high"]),
            "deep": [[{"a": [1, None], "b": "x"}, None], [], None, [{"a": None, "b": None}]],
            "map": pa.array([[("k", 1)], [], None, [("a", 2), ("b", None)]], pa.map_(pa.string(), pa.int8())),
            "nothing": pa.nulls(4),
        },
        metadata={"source": "a test"},
    )
    pq.write_table(pa.concat_tables([table] * 1000), tmp_path / "in.parquet", row_group_size=999)
    before = pq.read_table(tmp_path / "in.parquet").take([n for n in range(4000) if n % 4])
    after = pq.read_table(kept(tmp_path, verdicts=verdicts, only=["pending", "draw"]))
    assert after.select(table.column_names).to_pylist() == before.to_pylist()
    assert after.select(table.column_names).schema.equals(before.schema, check_metadata=True)
    assert after.num_columns == table.num_columns + verdicts
    assert not verdicts or after["verdict"].to_pylist() == ["pending", "draw", "pending"] * 1000


def test_dates_and_intervals_that_arrow_would_change(tmp_path):
    far = pa.table({"board": BOARDS, "until": pa.array([dt.datetime(9999, 12, 31)] * 4, pa.timestamp("us"))})
    pq.write_table(far, tmp_path / "in.parquet", use_deprecated_int96_timestamps=True)
    after = pq.read_table(kept(tmp_path, verdicts=True), coerce_int96_timestamp_unit="us")
    assert after["until"].to_pylist() == far["until"].to_pylist()

    row = "select 'XXXOO....' board, interval '14 months 3 days' term, uuid() id, '[1]'::json doc"
    duckdb.sql(f"copy ({row}) to '{tmp_path}/in.parquet'")
    query = "select term::text, id, doc, typeof(term), typeof(id), typeof(doc) from '{}'"
    after, before = (duckdb.sql(query.format(path)).fetchall() for path in [kept(tmp_path), tmp_path / "in.parquet"])
    assert after == before and after[0][0] == "1 year 2 months 3 days"


def test_pandas_polars_and_hugging_face_get_their_own_back(tmp_path):
    frame = pd.DataFrame({"board": BOARDS, "n": pd.array([2**60 + 1, None, 3, 4], "Int64")}, index=list("abcd"))
    frame.rename_axis("key").to_parquet(tmp_path / "in.parquet")
    after = pd.read_parquet(kept(tmp_path, verdicts=True))
    pd.testing.assert_frame_equal(after.drop(columns="verdict"), frame.rename_axis("key"))

    frame = pl.DataFrame({"board": BOARDS, "huge": pl.Series([2**100, 1, None, -1], dtype=pl.Int128)})
    frame = frame.with_columns(team=pl.Series(["x", "o", "x", "o"], dtype=pl.Enum(["x", "o"])))
    frame.write_parquet(tmp_path / "in.parquet")
    after = pl.read_parquet(kept(tmp_path, best=True, opener="x"))
    assert after.select(frame.columns).equals(frame) and after.select(frame.columns).schema == frame.schema
    assert tictally.count(frame) == tictally.count(tmp_path / "in.parquet") == tictally.count(BOARDS)

    features = datasets.Features(board=datasets.Value("string"), label=datasets.ClassLabel(names=["no", "yes"]))
    dataset = datasets.Dataset.from_dict({"board": BOARDS, "label": [1, 0, 0, 0]}, features)
    dataset.to_parquet(tmp_path / "in.parquet")
    tictally.convert(dataset, tmp_path / "direct.parquet", verdicts=True)
    for path in [kept(tmp_path, verdicts=True), tmp_path / "direct.parquet"]:
        assert datasets.Dataset(pq.read_table(path)).features["label"] == features["label"]


def test_a_file_of_no_rows(tmp_path):
    empty = pa.table({"id": pa.array([], pa.int16()), "board": pa.array([], pa.string())})
    pq.write_table(empty, tmp_path / "in.parquet")
    assert pq.read_table(kept(tmp_path)).equals(empty)
    assert tictally.convert(empty, tmp_path / "frame.parquet", verdicts=True) == 0
    assert pq.read_schema(tmp_path / "frame.parquet").names == ["id", "board", "verdict"]


def test_a_column_that_cannot_be_kept_or_read_is_named(tmp_path):
    for kind in [pa.month_day_nano_interval(), pa.timestamp("s")]:
        with pytest.raises(ValueError, match=r"column `odd` is .* which Parquet cannot hold"):
            tictally.convert(pa.table({"board": BOARDS, "odd": pa.nulls(4, kind)}), tmp_path / "a.parquet", keep=True)
    frame = pl.DataFrame({"board": BOARDS, "huge": pl.Series(range(4), dtype=pl.Int128)})
    frame.write_ipc(tmp_path / "a.arrow")
    frame.write_ipc_stream(tmp_path / "a.arrows")
    for name in ["a.arrow", "a.arrows"]:
        with pytest.raises(ValueError, match="column `huge` has a type that is not read"):
            tictally.count(tmp_path / name)


def test_checksums_that_another_writer_carried_over_are_not_held_against_it(tmp_path):
    tictally.convert(BOARDS, tmp_path / "ours.parquet")
    table = pq.read_table(tmp_path / "ours.parquet").slice(1)
    pq.write_table(
        table.replace_schema_metadata(pq.read_metadata(tmp_path / "ours.parquet").metadata), tmp_path / "in.parquet"
    )
    assert tictally.count(tmp_path / "in.parquet") == tictally.count(kept(tmp_path)) == tictally.count(BOARDS[1:])


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.zst", "a.parquet"])
def test_what_the_command_writes_opens_elsewhere(name, command, tmp_path):
    path = tmp_path / name
    subprocess.run([command, "generate", "--games", "150k", "-o", path], check=True)
    if name == "a.parquet":
        tables = [pd.read_parquet(path), pl.read_parquet(path), pq.read_table(path)]
    else:
        from pyarrow import csv

        tables = [pd.read_csv(path), pl.read_csv(path), csv.read_csv(path)]
    for table in [*tables, duckdb.sql(f"from '{path}'").df()]:
        assert (np.asarray(table["outcome"]) == "x").sum() == tictally.simulate(150_000).x


def peak_mib(call):
    """Linux forgets the parent's peak only in `VmHWM`."""
    program = f"import tictally\n{call}\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(subprocess.run([sys.executable, "-c", program], check=True, capture_output=True).stdout) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_memory_does_not_follow_a_row_group(tmp_path):
    rows, source, out = 300_000, str(tmp_path / "in.parquet"), str(tmp_path / "out.parquet")
    moves = pa.FixedSizeListArray.from_arrays(tictally.generate(rows, moves=True).ravel(), 9)
    prompt = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), ["word " * 800])
    table = pa.table({"moves": moves, "prompt": prompt, "task": pa.StructArray.from_arrays([prompt], ["text"])})
    pq.write_table(table, source, row_group_size=rows)
    for call in [
        f"convert({source!r}, {out!r}, positions=True, symmetries=True, threads=2)",
        f"convert({source!r}, {out!r}, verdicts=True, threads=2)",
        f"count({source!r}, by=['prompt', 'task.text'], threads=2)",
    ]:
        assert peak_mib(f"tictally.{call}") < 256, call


def test_what_metadata_gives_meaning_to_is_refused_by_name(tmp_path):
    levels = pd.Categorical(["hi", "lo", "hi", "lo"], ["lo", "mid", "hi"], ordered=True)
    ordered = pd.DataFrame({"board": BOARDS, "level": levels})
    ranged = pd.DataFrame({"board": BOARDS}, pd.RangeIndex(10, 14, name="id"))
    for frame, name in [(ordered, "`level`"), (ranged, "`id`")]:
        frame.to_parquet(tmp_path / "in.parquet")
        for data in [frame, tmp_path / "in.parquet"]:
            with pytest.raises(ValueError, match=name):
                tictally.convert(data, tmp_path / "out.parquet", keep=True, only="pending")
    for frame in [ranged, ranged.set_axis(pd.Index(list("dcba"), name="key"))]:
        tictally.convert(frame, tmp_path / "out.parquet", keep=True)
        pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), frame)


def test_files_whose_values_mean_different_things_are_not_joined(tmp_path):
    def with_unit(unit, path):
        pq.write_table(pa.table({"board": BOARDS, "took": pa.array(range(4), pa.duration(unit))}), path)

    def with_classes(names, path):
        features = datasets.Features(board=datasets.Value("string"), pet=datasets.ClassLabel(names=names))
        datasets.Dataset.from_dict({"board": BOARDS, "pet": [0, 1, 0, 1]}, features).to_parquet(path)

    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    for write, first, other in [(with_unit, "s", "ns"), (with_classes, ["cat", "dog"], ["dog", "cat"])]:
        for path in paths:
            write(first, path)
        assert tictally.convert(paths, tmp_path / "out.parquet", keep=True) == 8
        write(other, paths[1])
        with pytest.raises(ValueError, match="cannot follow"):
            tictally.convert(paths, tmp_path / "out.parquet", keep=True)
