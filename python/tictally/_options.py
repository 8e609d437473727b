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
    planes: str | None
    relative: bool | None
    extract: bool | None
    header: bool | None
    malformed: str | None


class PlayOptions(EngineOptions, total=False):
    seed: int | None
    start: int | None
    x_policy: str | None
    o_policy: str | None
    unfinished: float | None
