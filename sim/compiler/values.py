"""The values that a program reads: as they are stored, and as compiled code holds them."""

import base64
import math
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

MAX_ITEMS = 1000  # of a tuple, which is all that Numba takes

_texts: dict[int, str] = {}


class Word(NamedTuple):
    """A text as one number, which is far quicker to compare. Words sort as their first five bytes do."""

    code: int

    def __repr__(self) -> str:
        return repr(_texts.get(self.code, self.code))


class Table(NamedTuple):
    """A dict that never changes."""

    keys: Any
    values: Any


def word(text: str) -> Word:
    """The word of a text."""
    letters = text.encode(errors="replace")
    code = (int.from_bytes(letters[:5].ljust(5, b"\0")) << 23) | (zlib.crc32(letters) >> 9)
    _texts[code] = text
    return Word(code)


def is_value(thing: object) -> bool:
    """Whether something is data, and not an object whose attributes may be."""
    return isinstance(
        thing, int | float | str | None | np.generic | np.ndarray | tuple | list | range | set | frozenset | Mapping
    )


def stored(value: Any) -> Any:
    """A value as JSON can hold it. Raises TypeError, naming what cannot be compiled."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": str(value)}
    if isinstance(value, bool | None):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        if abs(value) >= 2**63:
            raise TypeError("a number of more than 63 bits")
        return int(value)
    if isinstance(value, list | range) and _is_numbers(value):  # this makes all of them of one kind
        return stored(np.array(value)) | {"is_list": True}
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf" or value.dtype == np.float16:
            raise TypeError(f"an array of {value.dtype}")
        dtype = value.dtype.newbyteorder("<")
        return {
            "dtype": dtype.str,
            "shape": value.shape,
            "data": base64.b64encode(value.astype(dtype).tobytes()).decode(),
        }
    if isinstance(value, Mapping):
        return {"keys": stored(tuple(value)), "values": stored(list(value.values()))}
    if not is_value(value):
        raise TypeError(f"a {type(value).__name__}")
    if len(value) > MAX_ITEMS:
        raise TypeError(f"more than {MAX_ITEMS:,} items that are not in an array")
    return list(map(stored, sorted(value, key=repr) if isinstance(value, set | frozenset) else value))


def _is_numbers(items: Any) -> bool:
    """Whether a list has only numbers, or only such lists of one length."""
    if items and all(isinstance(item, list) for item in items):
        return all(map(_is_numbers, items)) and len({np.shape(item) for item in items}) == 1
    return bool(items) and all(isinstance(item, int | float | np.number | np.bool_) for item in items)


def restored(value: Any, changes: bool = False) -> Any:
    """A stored value as compiled code holds it. A list is a tuple where it can be, since an array's `+` differs."""
    match value:
        case str():
            return word(value)
        case list() | tuple():
            return tuple(restored(each, changes) for each in value)
        case {"float": text}:
            return float(text)
        case {"keys": keys, "values": values}:
            return Table(restored(keys), restored(values))
        case {"dtype": dtype, "shape": shape, "data": data} if np.dtype(dtype).kind in "biuf":
            array = np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
            return _as_tuples(array) if "is_list" in value and not changes and array.size <= MAX_ITEMS else array
        case dict():
            raise ValueError("a stored value is damaged")
    return value


def _as_tuples(array: Any) -> tuple[Any, ...]:
    return tuple(array.tolist() if array.ndim == 1 else map(_as_tuples, array))
