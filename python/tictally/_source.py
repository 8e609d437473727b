"""From whatever a user calls data to one of the forms that the native module reads."""

import json
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import Columns
from ._options import ReadOptions


class SupportsArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...


class SupportsArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


Data: TypeAlias = str | os.PathLike[str] | Sequence[Any] | SupportsArray | SupportsArrowStream
Source: TypeAlias = str | tuple[str, bytes | Columns] | tuple[str, str, tuple[int, ...], NDArray[np.uint8]]


def source(data: Data, options: ReadOptions, keyword: str = "data") -> Source:
    if isinstance(data, str | os.PathLike):
        return os.fsdecode(data)
    name = f"<{keyword}>"
    if columns := _arrow_columns(data):
        return name, columns
    if not isinstance(data, Sequence) or isinstance(data, bytes | bytearray):
        array = np.asarray(data)
        if array.ndim == 0 or isinstance(data, bytearray):
            raise TypeError(f"{keyword} must be a path, a list or an array, not {type(data).__name__}")
        if np.ma.is_masked(data):
            raise ValueError(f"{keyword} has masked items: say what they stand for with its filled() method")
        if (names := _column_names(data)) and (array.dtype != np.uint16 or array.shape[1:] != (2,)):
            return name, _json_lines([dict(zip(names, row, strict=True)) for row in array.tolist()])
        if _has_plain_rows(array, options):
            return _array(name, array)
        data = array.tolist()
    # NumPy would pad every string to the length of the longest.
    if not any(isinstance(record, str | bytes) for record in data):
        try:
            array = np.asarray(data)
        except ValueError:
            pass  # Games differ in length.
        else:
            if _has_plain_rows(array, options):
                return _array(name, array)
    return name, Columns.of_strings(data) or _json_lines(data)


def _arrow_columns(data: Any) -> Columns | None:
    """The columns of a data frame, or one column, unless Arrow cannot hold them or they are a plain array."""
    if hasattr(data, "columns") and not _column_names(data):
        return None
    if hasattr(data, "reset_index"):
        data = data.reset_index(drop=True)  # Or the index would become a column.
    # pandas needs pyarrow for this, and fails on a column of mixed objects.
    with suppress(ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
        if hasattr(data, "__arrow_c_stream__"):
            return Columns.of_stream(data.__arrow_c_stream__())
        if hasattr(data, "__arrow_c_array__"):
            return Columns.of_array(*data.__arrow_c_array__())
    return None


def _column_names(table: object) -> list[str]:
    """The names in a data frame or an Arrow table, which decide what is read, as a file's header does."""
    names = list(getattr(table, "column_names", getattr(table, "columns", ())))
    return [str(name) for name in names] if any(isinstance(name, str) for name in names) else []


def _has_plain_rows(array: NDArray[Any], options: ReadOptions) -> bool:
    """Whether it is numbers in a shape for the array reader, unlike games that are all empty or are all pairs."""
    needs_text = options.get("extract") or options.get("game") or options.get("format") == "move-rows"
    if array.dtype.kind in "OSTU" or needs_text:
        return False
    is_games = array.shape[1:] == (0,) or (array.shape[2:] == (2,) and not options.get("planes"))
    # Nine pairs of zeros and ones are no game but a board as two planes.
    return not is_games or (array.shape[1:] == (9, 2) and bool(np.isin(array, (0, 1)).all()))


def _array(name: str, array: NDArray[Any]) -> Source:
    return name, array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _json_lines(records: Sequence[Any]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    # In a list of moves NaN is padding, but a whole record that is NaN is missing.
    values = (None if isinstance(record, float) and math.isnan(record) else record for record in records)
    # A lone surrogate becomes its JSON escape, so that only its own record is malformed.
    return "\n".join(map(encode, values)).encode(errors="backslashreplace")


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a record cannot hold a {type(value).__name__}: use strings, numbers, lists and dicts")
