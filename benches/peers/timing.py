"""Runs commands, and times contestants in turns, checking every answer."""

import functools
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

TICTALLY = os.environ.get("TICTALLY", "tictally")
SIMD = ("--simd", os.environ["SIMD"]) if "SIMD" in os.environ else ()
MIN_ROUNDS = 3
MIN_SECONDS = 2.0

locate = functools.cache(shutil.which)


class Failure(Exception):
    """A command failed, or an answer was wrong."""


@dataclass
class Contestant:
    name: str
    records: int
    size: int | None
    run: Callable[[], Any]
    is_right: Callable[[Any], bool]


@dataclass
class Speed:
    name: str
    records: int
    size: int | None
    seconds: float

    @property
    def records_per_second(self) -> float:
        return self.records / self.seconds


def command(program: str, *arguments: object, stdin: bytes | None = None) -> bytes:
    """The standard output of a whole process."""
    # A full path and inherited descriptors allow posix_spawn, which adds the least to the time.
    words = [locate(program) or program, *map(str, arguments)]
    done = subprocess.run(words, input=stdin, capture_output=True, close_fds=False, check=False)
    if done.returncode:
        raise Failure(f"`{' '.join(words)}` exited with {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout


def race(*contestants: Contestant) -> list[Speed]:
    """Median speeds. Taking turns lets a drift in the machine's speed touch all alike."""
    for contestant in contestants:
        time_once(contestant)  # Compiles the peers, and fills the page cache.
    rounds: list[list[float]] = []
    deadline = time.perf_counter() + MIN_SECONDS
    while len(rounds) < MIN_ROUNDS or time.perf_counter() < deadline:
        rounds.append([time_once(contestant) for contestant in contestants])
    medians = map(statistics.median, zip(*rounds, strict=True))
    return [Speed(c.name, c.records, c.size, median) for c, median in zip(contestants, medians, strict=True)]


def time_once(contestant: Contestant) -> float:
    start = time.perf_counter()
    answer = contestant.run()
    seconds = time.perf_counter() - start
    if not contestant.is_right(answer):
        raise Failure(f"{contestant.name} gave a wrong answer: {answer!r}")
    return seconds
