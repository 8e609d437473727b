"""The manual's code and the Dask example, on a real cluster of two processes."""

import os
import re
import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from distributed import Client, LocalCluster

import tictally


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        yield client


@pytest.fixture
def paths(tmp_path: Path) -> list[Path]:
    """The first 6000 games of seed 5."""
    paths = [tmp_path / f"{part}.npy" for part in range(6)]
    for path, boards in zip(paths, np.split(tictally.generate(6000, seed=5), 6), strict=True):
        np.save(path, boards)
    return paths


def test_the_manual(repository: Path, client: Client, paths: list[Path], monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(paths[0].parent)
    names: dict[str, Any] = {"client": client, "paths": paths}
    for block in re.findall(r"```python\n(.*?)```", (repository / "docs" / "python.md").read_text("utf-8"), re.DOTALL):
        exec(block, names)
    assert Path("games.parquet").exists()
    assert names["counted"] == tictally.simulate(6000, seed=5)


def test_the_training_loop(repository: Path) -> None:
    names = runpy.run_path(str(repository / "examples" / "train_and_rate.py"))
    first, *_, last = (rating["exploitability"] for rating in names["ratings"])
    assert last < first / 2 and names["corpus"].shape == (100_000, 9)


def test_the_cluster_sums_equal_one_process(repository: Path, client: Client, paths: list[Path]) -> None:
    example = runpy.run_path(str(repository / "examples" / "dask_cluster.py"))
    assert example["count_files"](client, paths) == tictally.simulate(6000, seed=5)
    assert example["simulate_shards"](client, 1_000_003, seed=9, shards=7) == tictally.simulate(1_000_003, seed=9)


def test_the_example_as_a_program(repository: Path, sample: Path, tmp_path: Path) -> None:
    example = repository / "examples" / "dask_cluster.py"
    command = [sys.executable, example, "--games", "1000", "--corpus", tmp_path / "corpus", sample]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=120, check=True).stdout
    games = tictally.simulate(1000, seed=1)
    assert printed == f"files: {tictally.count(sample)}\ngames: {games}\ncorpus: {games}\n"
