import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest

import tictally


def totals(outcomes):
    return [list(outcomes).count(name) for name in ("x", "o", "draw")]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for index in range(2):
        assert tictally.generate(4000, seed=3, path=folder, shard_games=1000, holdout=0.2, worker=(index, 2)) == 2
    return folder


def test_other_readers_find_the_totals_of_simulate(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    tally = tictally.simulate(4000, seed=3)
    expected = [tally.x, tally.o, tally.draw]
    assert tictally.count(corpus) == tally
    assert totals(pl.read_parquet(corpus / "data")["outcome"]) == expected
    assert totals(pq.read_table(corpus / "data")["outcome"].to_pylist()) == expected
    rows = duckdb.sql(f"select outcome from '{corpus}/data/*.parquet'").fetchall()
    assert totals([outcome for (outcome,) in rows]) == expected
    sides = datasets.load_dataset(str(corpus), cache_dir=str(tmp_path))
    assert set(sides) == {"train", "test"}
    assert totals([*sides["train"]["outcome"], *sides["test"]["outcome"]]) == expected


def test_the_proof_goes_by_values_and_not_by_bytes(tmp_path):
    tictally.generate(3000, path=tmp_path, shard_games=1000)
    first, second, _ = sorted((tmp_path / "data").iterdir())
    pq.write_table(pq.read_table(first), first, row_group_size=77, compression="snappy")
    table = pq.read_table(second)
    pq.write_table(table.set_column(2, table.field(2), [["draw"] * 1000]), second)
    audit = tictally.audit(tmp_path)
    assert (audit["shards_checked"], audit["shards_wrong"]) == (3, [f"data/{second.name}"])


def test_another_recipe_is_refused(corpus):
    assert tictally.generate(4000, seed=3, path=corpus, shard_games=1000, holdout=0.2) == 0
    with pytest.raises(ValueError, match="`seed` is 3 and not 4"):
        tictally.generate(4000, seed=4, path=corpus, shard_games=1000, holdout=0.2)


def test_added_columns_are_not_hidden_by_sparks_schema(tmp_path):
    key = b"org.apache.spark.sql.parquet.row.metadata"
    table = pl.DataFrame({"board": ["XXXOO...."]}).to_arrow().replace_schema_metadata({key: b"{}", b"own": b"1"})
    pq.write_table(table, tmp_path / "in.parquet", store_schema=True)
    tictally.convert(tmp_path / "in.parquet", tmp_path / "out.parquet", verdicts=True)
    metadata = pq.read_metadata(tmp_path / "out.parquet").metadata
    assert key not in metadata
    assert metadata[b"own"] == b"1"
