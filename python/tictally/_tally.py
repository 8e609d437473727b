from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, Self


@dataclass(frozen=True)
class Tally:
    """How many records had each outcome. Tallies compare by their counts, add and pickle.

    `skipped` counts the malformed records that were left out. `backend`, `device` and `read_as` say what ran and
    how the data was read; a sum keeps those on which its parts agree. `grades` and `side` hold the counts that
    `count` gives for the keywords `grade` and `side`.
    """

    x: int = 0
    o: int = 0
    draw: int = 0
    pending: int = 0
    invalid: int = 0
    skipped: int = 0
    _: KW_ONLY
    grades: Mapping[str, int] | None = field(default=None, hash=False, repr=False)
    side: Mapping[str, int] | None = field(default=None, hash=False, repr=False)
    backend: str | None = field(default=None, compare=False, repr=False)
    device: str | None = field(default=None, compare=False, repr=False)
    read_as: str | None = field(default=None, compare=False, repr=False)

    @property
    def boards(self) -> int:
        """The number of records, whatever their outcome, without those that were skipped."""
        return self.x + self.o + self.draw + self.pending + self.invalid

    def __add__(self, other: "Tally") -> "Tally":
        if not isinstance(other, Tally):
            return NotImplemented
        merged: dict[str, Any] = {}
        for item in fields(Tally):
            ours, theirs = getattr(self, item.name), getattr(other, item.name)
            if item.name in ("grades", "side"):
                merged[item.name] = _sum_by_key(ours, theirs)
            elif item.compare:
                merged[item.name] = ours + theirs
            elif ours == theirs:
                merged[item.name] = ours
        return Tally(**merged)

    def __radd__(self, other: int) -> Self:
        """Lets `sum` start from its usual 0."""
        return self if other == 0 else NotImplemented


def _sum_by_key(ours: Mapping[str, int] | None, theirs: Mapping[str, int] | None) -> Mapping[str, int] | None:
    if ours is None or theirs is None:
        return ours or theirs
    return {key: ours.get(key, 0) + theirs.get(key, 0) for key in {**ours, **theirs}}
