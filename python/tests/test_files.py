import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tictally
from tictally import Tally


def test_paths(sample: Path, tmp_path: Path) -> None:
    zipped = tmp_path / "games.gz"
    zipped.write_bytes(gzip.compress(sample.read_bytes()))
    for path in [sample, str(sample), zipped]:
        assert tictally.count(path) == Tally(x=108, o=47, draw=21, pending=24)
    assert tictally.count(sample).read_as.startswith("grid")


def test_a_saved_array(tmp_path: Path) -> None:
    np.save(tmp_path / "boards.npy", tictally.generate(1000, seed=2))
    assert tictally.count(tmp_path / "boards.npy") == tictally.simulate(1000, seed=2)


def test_table_keywords(tmp_path: Path) -> None:
    table = tmp_path / "games.csv"
    table.write_text("before,after\nXX.OO....,XXXOO....\n")
    assert tictally.count(table, format="table", columns="after", header=True) == Tally(x=1)
    assert tictally.count(table, columns="before") == Tally(pending=1)


def test_errors_name_the_file(tmp_path: Path) -> None:
    path = tmp_path / "games.txt"
    with pytest.raises(FileNotFoundError, match=r"games\.txt"):
        tictally.count(path)
    path.write_text("XXXOO....\nXO.......\nXO..Z....\n")
    with pytest.raises(ValueError, match=r"games\.txt:3:5: "):
        tictally.count(path)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a limit on the address space")
def test_a_result_that_does_not_fit_is_a_memory_error():
    program = """
import re, resource, numpy, tictally
boards = numpy.zeros((200_000_000, 2), numpy.uint16)
tictally.evaluate(boards[:2_000_000], best=True, threads=1)
size = int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
resource.setrlimit(resource.RLIMIT_AS, (size + 400_000_000, resource.RLIM_INFINITY))
try:
    tictally.evaluate(boards, best=True, threads=1)
except MemoryError as error:
    print(error)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "the result: out of memory\n"), ran.stderr


def test_a_folder_or_a_glob_is_read_with_its_partitions():
    shards = Path(__file__).parents[2] / "samples" / "shards"
    assert tictally.count(shards).boards == 40
    assert tictally.count(f"{shards}/*/part-1.csv").boards == 20
    assert list(tictally.count(shards, by="model")) == ["big", "small"]
    with pytest.raises(FileNotFoundError, match="no file matches"):
        tictally.count(f"{shards}/*.csv")


def test_convert_does_not_write_over_a_file_of_its_folder(tmp_path):
    (tmp_path / "a.csv").write_text("XXXOO....\n")
    with pytest.raises(ValueError, match="the data itself"):
        tictally.convert(tmp_path, tmp_path / "a.csv")
