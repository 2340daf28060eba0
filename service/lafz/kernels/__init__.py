"""Call the loops that are written in C. Each lies beside the module that it serves.

A kernel trusts its arguments' sizes, allocates nothing and keeps nothing, so threads may share it.
An array goes in as a pointer of its own type, and cffi refuses one that the header does not name.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lafz.kernels._declarations import ffi

Struct = Any  # a pointer to one of a header's structs

_library = ffi.dlopen(str(Path(__file__).with_name("_compiled.so")))
_NUMBERS = {"bool": "?", "float": "f", "double": "d"} | {
    f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
_ITEMS = {ffi.typeof(name): np.dtype(dtype) for name, dtype in _NUMBERS.items()}
_ARRAYS = {dtype: ffi.typeof(ffi.getctype(item, "[]")) for item, dtype in _ITEMS.items()}
_END_OF_KEY = "\udcff"  # it becomes the byte 255, which UTF-8 never has
END_OF_ROW = b"\xfe"  # nor has it this one
NULL, address_of = ffi.NULL, ffi.addressof
_ARRAY, _point = np.ndarray, ffi.from_buffer


def kernel(name: str) -> Callable[..., Any]:
    function = getattr(_library, name)

    def call(*arguments: Any) -> Any:
        passed = list(arguments)
        for index, value in enumerate(arguments):
            if type(value) is _ARRAY:
                passed[index] = _point(_ARRAYS[value.dtype], value)
        return function(*passed)

    return call


def constant(name: str) -> int:
    return int(getattr(_library, name))


def struct(name: str, **fields: Any) -> Struct:
    """Make a C struct, which keeps alive the arrays that it points to."""
    held = {
        field: pointer_to(value) if type(value) is _ARRAY else value
        for field, value in fields.items()
        if value is not None
    }
    return ffi.gc(ffi.new(f"{name} *", held), lambda _: held)


def array_of(name: str) -> Callable[[int | Sequence[Any]], Struct]:
    """Return a maker of C arrays, from a number of zeroed items or from the items themselves.

    These are quicker to make and to pass than NumPy's. They do not keep alive what they point to.
    """
    return partial(ffi.new, ffi.typeof(f"{name}[]"))


def pointer_to(array: NDArray[Any]) -> Struct:
    """Return a C array that shares the array's memory, and keeps it alive."""
    return _point(_ARRAYS[array.dtype], array)


def listed(array: Struct, count: int) -> list[Any]:
    """Return the first items of a C array."""
    return cast(list[Any], ffi.unpack(array, count))


def written(array: Struct, size: int) -> bytes:
    """Return the first bytes of a C array of `char`."""
    return cast(bytes, ffi.unpack(array, size))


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


def packed_rows(rows: Iterable[Iterable[str]]) -> bytes:
    return b"".join([packed(row) + END_OF_ROW for row in rows])


def unpacked(keys: bytes) -> list[str]:
    return keys.decode("utf-8", "surrogateescape").split(_END_OF_KEY)[:-1]


def count_keys(keys: bytes) -> int:
    return keys.count(255)
