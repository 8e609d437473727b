"""The library's errors and warnings, which are worded for the command, in Python's terms."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Summary

_ROW = re.compile(r"^<(data|against)>:(\d+):\d+")
_REWORDINGS = [
    (r"--cells ([^\s,]+,[^\s,]+,[\w.-]*\w)", r"cells=(\1)"),
    (r"--pad ([\d,-]*\d)", r"pad=[\1]"),
    (r"(?:(?<=pick one with )|(?<= or ))--columns (\S*\w)", r'columns="\1"'),
    (r"--base (\d)", r"base=\1"),
    (r"--header yes", "header=True"),
    (r"--header no", "header=False"),
    (r"--(notation|format|malformed|backend) (boards|moves|grid|line|table|json|npy|skip|invalid|cpu)\b", r'\1="\2"'),
    (r"--require-hardware", "require_hardware="),
    (r"--(base|cells|columns|device|format|label|notation|pad|simd)\b", r"\1="),
]


def _reword(message: str) -> str:
    # The lines after the first quote the user's data.
    problem, newline, quoted = message.partition("\n")
    problem = _ROW.sub(lambda place: f"row {place[2]} ({place[1]}[{int(place[2]) - 1}])", problem)
    for flag, keyword in _REWORDINGS:
        problem = re.sub(flag, keyword, problem)
    return problem + newline + quoted


@contextmanager
def reworded_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, RuntimeError) as error:
        # A subclass is not ours: a signal handler may have raised it.
        if type(error) in (ValueError, RuntimeError):
            error.args = (_reword(str(error)),)
        raise


def warn(*summaries: "Summary") -> None:
    """Warns, at the line that called a public function, of skipped records and of a GPU that failed."""
    for summary in summaries:
        if skipped := summary["skipped"]:
            heading = f"skipped {skipped} malformed record{'s' if skipped > 1 else ''}:"
            warnings.warn("\n".join([heading, *map(_reword, summary["skipped_examples"])]), stacklevel=3)
        for warning in summary["warnings"]:
            warnings.warn(warning, stacklevel=3)
