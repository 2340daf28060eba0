"""Check a bundle's arrays when they are read, since the kernels trust their sizes and values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def check_array(
    name: str,
    values: NDArray[Any],
    shape: tuple[int, ...],
    minimum: float = -np.inf,
    maximum: float = np.inf,
) -> None:
    """Raise `ValueError` unless the array has this shape, and finite values within this range."""
    if values.shape != shape:
        raise ValueError(f"its {name} have the shape {values.shape}, and not {shape}")
    if not values.size:
        return
    lowest, highest = float(values.min()), float(values.max())
    if not (np.isfinite([lowest, highest]).all() and minimum <= lowest and highest <= maximum):
        raise ValueError(f"its {name} are out of range, or are not numbers")


def check_sorted(name: str, values: NDArray[Any]) -> None:
    if (values[1:] < values[:-1]).any():
        raise ValueError(f"its {name} are not sorted")
