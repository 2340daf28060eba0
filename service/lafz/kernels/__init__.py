"""Call the loops that are written in C. Each lies beside the module that it serves.

A kernel trusts its arguments' sizes, allocates nothing and keeps nothing, so threads may share it.
An array goes in as a pointer of its own type, and cffi refuses one that the header does not name.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lafz.kernels._declarations import ffi

Struct = Any  # a pointer to one of a header's structs

_library = ffi.dlopen(str(Path(__file__).with_name("_compiled.so")))
_NUMBERS = {"bool": "?", "float": "f", "double": "d"} | {
    f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
_ITEMS = {ffi.typeof(name): np.dtype(dtype) for name, dtype in _NUMBERS.items()}
_ARRAYS = {dtype: ffi.typeof(ffi.getctype(item, "[]")) for item, dtype in _ITEMS.items()}
_END_OF_KEY = "\udcff"  # it becomes the byte 255, which UTF-8 never has


def kernel(name: str) -> Callable[..., Any]:
    function = getattr(_library, name)
    return lambda *arguments: function(*_passed(arguments))


def constant(name: str) -> int:
    return int(getattr(_library, name))


def struct(name: str, **fields: Any) -> Struct:
    """Make a C struct, which keeps alive the arrays that it points to."""
    held = dict(zip(fields, _passed(fields.values()), strict=True))
    return ffi.gc(ffi.new(f"{name} *", held), lambda _: held)


def array_of(name: str, items: Sequence[tuple[Any, ...]]) -> Struct:
    """Make a C array of structs. The caller must keep alive what they point to."""
    return ffi.new(f"{name}[]", items)


@cache
def record(name: str) -> np.dtype[np.void]:
    """Return the NumPy type for an array of a C struct whose fields are numbers."""
    names, fields = zip(*ffi.typeof(name).fields, strict=True)
    formats, offsets = [_ITEMS[f.type] for f in fields], [f.offset for f in fields]
    layout = {"names": names, "formats": formats, "offsets": offsets, "itemsize": ffi.sizeof(name)}
    dtype: np.dtype[np.void] = np.dtype(layout)  # type: ignore[call-overload]
    _ARRAYS[dtype] = ffi.typeof(f"{name}[]")
    return dtype


def field_names(name: str) -> list[str]:
    return [field for field, _ in ffi.typeof(name).fields]


def packed(keys: Iterable[str]) -> bytes:
    """Join keys into the bytes that a kernel reads with `next_key`."""
    return _END_OF_KEY.join([*keys, ""]).encode("utf-8", "surrogateescape")


def _passed(values: Iterable[Any]) -> list[Any]:
    point, array = ffi.from_buffer, np.ndarray
    return [
        point(_ARRAYS[value.dtype], value)
        if type(value) is array
        else ffi.NULL
        if value is None
        else value
        for value in values
    ]
