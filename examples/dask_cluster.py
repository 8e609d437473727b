"""Spread files, a simulation and the writing of a corpus over a Dask cluster.

    python examples/dask_cluster.py [--scheduler ADDRESS] [--games N] [--corpus FOLDER] [FILE]...

Without an address it starts two worker processes on this machine.
"""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from distributed import Client, LocalCluster

import tictally
from tictally import Tally


def count_files(client: Client, paths: Sequence[Path]) -> Tally:
    """Counts a file in each task. Every worker must see the files at these paths."""
    # A file may change between calls, so Dask must not reuse a result.
    tasks = client.map(tictally.count, paths, pure=False)
    return sum((task.result() for task in tasks), Tally())


def simulate_shards(client: Client, games: int, seed: int, shards: int) -> Tally:
    """Gives exactly `tictally.simulate(games, seed=seed)`, since a game depends only on the seed and its number."""
    starts = [games * shard // shards for shard in range(shards + 1)]
    tasks = [client.submit(tictally.simulate, end - start, seed=seed, start=start) for start, end in pairwise(starts)]
    return sum((task.result() for task in tasks), Tally())


def write_corpus(client: Client, folder: Path, games: int, seed: int, workers: int) -> None:
    """Each task writes its share of the shards. They share only the folder, so one that fails can just be run again."""
    recipe = {"path": folder, "seed": seed, "shard_games": max(1, games // 16)}
    tasks = [client.submit(tictally.generate, games, **recipe, worker=(i, workers), pure=False) for i in range(workers)]
    for task in tasks:
        task.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--scheduler", metavar="ADDRESS")
    parser.add_argument("--games", type=int, default=10_000_000, metavar="N")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()

    # One task at a time is enough for a worker, since each call uses all its cores.
    cluster = arguments.scheduler or LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with Client(cluster) as client:
        print("files:", count_files(client, [path.resolve() for path in arguments.files]))
        print("games:", simulate_shards(client, arguments.games, seed=1, shards=16))
        if arguments.corpus:
            folder = arguments.corpus.resolve()
            write_corpus(client, folder, arguments.games, seed=1, workers=4)
            print("corpus:", count_files(client, [folder]))


if __name__ == "__main__":
    main()
