"""The types of the keywords. Each mirrors the command's flag of the same name, and None is its default."""

from collections.abc import Sequence
from typing import TypedDict


class EngineOptions(TypedDict, total=False):
    backend: str | None
    device: str | int | Sequence[str | int] | None
    require_hardware: bool | None
    threads: int | None
    simd: str | None


class ReadOptions(EngineOptions, total=False):
    rules: str | None
    format: str | None
    notation: str | None
    cells: Sequence[float] | None
    base: int | None
    pad: Sequence[int | str] | None
    columns: str | None
    game: str | None
    ply: str | None
    opener: str | None
    mover: str | None
    answer: str | None
    eos: int | str | None
    planes: str | None
    relative: bool | None
    extract: bool | None
    header: bool | None
    delimiter: str | None
    quoting: str | None
    empty: str | None
    malformed: str | None


class FilterOptions(ReadOptions, total=False):
    only: str | Sequence[str] | None
    split: str | None
    holdout: float | None
    validation: float | None
    split_seed: int | None
    symmetries: bool | None
    unique: bool | None


class ConvertOptions(FilterOptions, total=False):
    positions: bool | None
    keep: bool | None
    verdicts: bool | None
    why: bool | None
    best: bool | None
    grade: str | None


class PlayOptions(EngineOptions, total=False):
    seed: int | None
    start: int | None
    unfinished: float | None


class CorpusOptions(PlayOptions, total=False):
    to: str | None
    shard_games: int | None
    worker: tuple[int, int] | None
    positions: bool | None
    symmetries: bool | None
    holdout: float | None
    validation: float | None
    split_seed: int | None
