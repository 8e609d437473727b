"""From whatever a user calls data to one of the three forms that the native module reads."""

import json
import os
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray


class SupportsArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...


Data: TypeAlias = str | os.PathLike[str] | Sequence[Any] | SupportsArray
Source: TypeAlias = str | tuple[str, bytes] | tuple[str, str, tuple[int, ...], NDArray[np.uint8]]


def source(data: Data, keyword: str = "data") -> Source:
    if isinstance(data, str | os.PathLike):
        return os.fsdecode(data)
    name = f"<{keyword}>"
    if not isinstance(data, Sequence) or isinstance(data, bytes | bytearray):
        array = np.asarray(data)
        if array.ndim == 0 or isinstance(data, bytearray):
            raise TypeError(f"{keyword} must be a path, a list or an array, not {type(data).__name__}")
        if _has_plain_rows(array):
            return _array(name, array)
        data = array.tolist()
    # NumPy would pad every string to the length of the longest.
    if not any(isinstance(record, str | bytes) for record in data):
        try:
            array = np.asarray(data)
        except ValueError:
            pass  # Games differ in length.
        else:
            if _has_plain_rows(array):
                return _array(name, array)
    return name, _json_lines(data)


def _has_plain_rows(array: NDArray[Any]) -> bool:
    """Whether it is numbers in a shape for the array reader, unlike games that are all empty or are all pairs."""
    is_games = array.shape[1:] == (0,) or array.shape[2:] == (2,)
    return array.dtype.kind not in "OSTU" and not is_games


def _array(name: str, array: NDArray[Any]) -> Source:
    return name, array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _json_lines(records: Sequence[Any]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    # A lone surrogate becomes its JSON escape, so that only its own record is malformed.
    return "\n".join(map(encode, records)).encode(errors="backslashreplace")


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a record cannot hold a {type(value).__name__}: use strings, numbers, lists and dicts")
