"""From whatever a user calls data to one of the forms that the native module reads."""

import json
import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from typing import Any, Protocol, TypeAlias, cast
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from ._native import Columns
from ._options import ReadOptions


class SupportsArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...


class SupportsArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


Data: TypeAlias = str | os.PathLike[str] | Sequence[Any] | SupportsArray | SupportsArrowStream
Source: TypeAlias = list[str] | tuple[str, bytes | Columns] | tuple[str, str, tuple[int, ...], NDArray[np.uint8]]

_FILE_NAME = re.compile(
    r"[^\s\[]+\.(txt|csv|tsv|arff|json|jsonl|ndjson|npy|npz|parquet|pq|arrows?|feather|gz|zst)", re.IGNORECASE
)


def source(data: Data, options: ReadOptions, keyword: str = "data", keeps_rows: bool = False) -> Source:
    """Files go by their paths, and all that has the Arrow interface goes through it. The rest is arrays or lists."""
    name = f"<{keyword}>"
    if isinstance(data, str | os.PathLike):
        return [os.fsdecode(data)]
    if type(data).__name__ == "LazyFrame":
        data = cast(Any, data).collect()
    if (paths := _paths(data)) is not None:
        return paths
    if (columns := _arrow_columns(data, keeps_rows)) is not None:
        order = _mask_order(columns.names_of_masks())
        masks = columns.masks() if order else None
        return (name, columns) if masks is None else _array(name, masks.reshape(-1, 2)[:, order])
    if names := _column_names(data):
        return _frame(name, data, names)
    if not isinstance(data, Sequence) or isinstance(data, bytes | bytearray):
        array = np.asarray(data)
        if array.ndim == 0 or isinstance(data, bytearray):
            raise TypeError(f"{keyword} must be a path, a list or an array, not {type(data).__name__}")
        if np.ma.is_masked(data):
            raise ValueError(f"{keyword} has masked items: say what they stand for with its filled() method")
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


def verdict_source(verdicts: Any) -> Source:
    """Somebody's verdicts, as a path or as an array of codes or words."""
    if isinstance(verdicts, str | os.PathLike):
        return [os.fspath(verdicts)]
    array = np.asarray(verdicts)
    return _array("verdicts", array.astype(str) if array.dtype == object else array)


def _frame(name: str, frame: Any, names: list[str]) -> Source:
    """A frame of pandas or Polars that Arrow cannot hold."""
    is_pairs = len(names) == 2 and all(str(dtype) == "uint16" for dtype in frame.dtypes)
    if order := _mask_order(names if is_pairs else None):
        return _array(name, np.asarray(frame)[:, order])
    rows = frame.to_numpy(object, na_value=None).tolist() if hasattr(frame, "iloc") else frame.rows()
    # Any value may stand beside a record.
    return name, _json_lines([dict(zip(names, row, strict=True)) for row in rows], takes_any=True)


def _paths(data: Any) -> list[str] | None:
    """The paths in a list, a column or a list of lists, if most of its first items are files or so named."""
    is_column = len(data.shape) == 1 if hasattr(data, "shape") else hasattr(data, "to_pylist")
    if not isinstance(data, Sequence) and not is_column:
        return None

    def items() -> Iterator[Any]:
        for item in data:
            item = item.as_py() if hasattr(item, "as_py") else item
            yield from item if isinstance(item, list | tuple) else [item]

    def is_path(item: object) -> bool:
        name = os.fsdecode(item) if isinstance(item, str | bytes) else ""
        # A game such as `048`, or a cell such as `.`, may be the name of a file too.
        is_file = bool(name.strip("0123456789XOxo./")) and os.path.exists(name)
        return isinstance(item, os.PathLike) or is_file or bool(_FILE_NAME.fullmatch(name))

    first = list(islice(items(), 15))
    return [os.fsdecode(path) for path in items()] if 2 * sum(map(is_path, first)) > len(first) else None


def _arrow_columns(data: Any, keeps_rows: bool) -> Columns | None:
    """The columns of a table, or one column, if Arrow can hold them. A frame without names is an array."""
    if hasattr(data, "with_format") and hasattr(data, "features"):
        data = _batches(data)
    elif hasattr(data, "iloc"):
        # A series of numbers is one record, as a row of a frame is.
        if not _column_names(data) if data.ndim == 2 else data.dtype.kind in "iuf":
            return None
        # An index would become a column, which only rows that are kept should have, and only if it has a name.
        if not (keeps_rows and any(name is not None for name in data.index.names)):
            data = data.reset_index(drop=True)
    if hasattr(data, "__arrow_c_stream__"):
        try:
            stream = data.__arrow_c_stream__()
        except (ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
            # pandas needs pyarrow for this, and fails on a column of mixed objects.
            if hasattr(data, "iloc"):
                return None
            raise
        with suppress(NotImplementedError):  # Polars has types that Arrow lacks.
            return Columns.of_stream(stream)
    elif hasattr(data, "__arrow_c_array__"):
        return Columns.of_array(*data.__arrow_c_array__())
    return None


def _batches(dataset: Any) -> object:
    """The rows of a Hugging Face dataset, as it has selected and ordered them."""
    import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]

    tables = iter(dataset.with_format("arrow").iter(1 << 14))
    first = list(islice(tables, 1))
    schema = first[0].schema if first else getattr(dataset.features, "arrow_schema", pa.schema([]))
    batches = (batch for table in chain(first, tables) for batch in table.cast(schema).to_batches())
    return pa.RecordBatchReader.from_batches(schema, batches)


def _column_names(table: object) -> list[str]:
    """The names in a data frame, which decide what is read, as a file's header does."""
    names = list(getattr(table, "columns", ()))
    return [str(name) for name in names] if any(isinstance(name, str) for name in names) else []


def _mask_order(names: list[str] | None) -> slice | None:
    """How to get X's mask first, if the `names` of two `uint16` columns make them masks, or say nothing."""
    if names is None:
        return None
    players = [re.sub(r"[\W_]|masks?|bits", "", name.lower()) for name in names]
    if players == ["o", "x"]:
        return slice(None, None, -1)
    return slice(None) if players in ([], ["x", "o"], ["column0", "column1"], ["0", "1"]) else None


def _has_plain_rows(array: NDArray[Any], options: ReadOptions) -> bool:
    """Whether it is numbers or marks in a shape for the array reader, unlike games that are all empty or all pairs."""
    needs_text = any(options.get(name) for name in ("extract", "game", "ply")) or options.get("format") == "move-rows"
    if array.dtype.kind in "OSTU" or needs_text:
        return not needs_text and _is_nine_letters(array)
    is_games = array.shape[1:] == (0,) or (array.shape[2:] == (2,) and not options.get("planes"))
    # Nine pairs of zeros and ones are no game but a board as two planes.
    return not is_games or (array.shape[1:] == (9, 2) and bool(np.isin(array, (0, 1)).all()))


def _is_nine_letters(array: NDArray[Any]) -> bool:
    """Whether each row is one string of nine letters or nine of one, and the first are all marks."""
    one, nine = ((),), ((9,), (3, 3))
    shapes: dict[str, Sequence[tuple[int, ...]]] = {"S9": one, "U9": one, "S1": nine, "U1": nine}
    first = array[:100].tobytes().replace(b"\0", b"") if array.shape[1:] in shapes.get(array.dtype.str[1:], ()) else b""
    return len(first) == 900 and set(first) <= set(b"XOxo._- ")


def _array(name: str, array: NDArray[Any]) -> Source:
    return name, array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _json_lines(records: Sequence[Any], takes_any: bool = False) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, default=lambda value: _plain(value, takes_any)).encode
    # In a list of moves NaN is padding, but a whole record that is NaN is missing.
    values = (None if isinstance(record, float) and math.isnan(record) else record for record in records)
    # A lone surrogate becomes its JSON escape, so that only its own record is malformed.
    return "\n".join(map(encode, values)).encode(errors="backslashreplace")


def _plain(value: object, takes_any: bool) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return value.tolist()
    # A time or the like is no record, but may stand beside one.
    if takes_any or isinstance(value, date | time | timedelta | Decimal | UUID):
        return str(value)
    raise TypeError(f"a record cannot hold a {type(value).__name__}: use strings, numbers, lists and dicts")
