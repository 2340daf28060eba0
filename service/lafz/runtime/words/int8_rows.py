"""A table of vectors in a quarter of the memory that floats would take."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats, quantised
from lafz.kernels import constant, kernel, struct

Steps = NDArray[np.int8]

_expand, _PARTS = kernel("expand_rows"), constant("PARTS_OF_A_STEP")


class Int8Rows:
    def __init__(self, steps: Steps, scales: Floats, remainders: Steps | None = None) -> None:
        self.steps, self.scales, self.remainders = steps, scales.reshape(len(steps)), remainders
        self.size, self.width = steps.shape
        self.struct = struct("Int8Rows", **self.arrays(), size=self.size, width=self.width)

    @classmethod
    def of(cls, vectors: Floats, is_fine: bool = False) -> Self:
        """With `is_fine`, a second byte for each number keeps what the rounding left out."""
        steps, scales = quantised(vectors, axis=1)
        if not is_fine:
            return cls(steps, scales)
        return cls(steps, scales, np.rint((vectors / scales - steps) * _PARTS).astype(np.int8))

    def arrays(self) -> dict[str, NDArray[Any]]:
        fine = {} if self.remainders is None else {"remainders": self.remainders}
        return {"steps": self.steps, "scales": self.scales, **fine}

    def take(self, indices: NDArray[np.int32]) -> Floats:
        vectors = np.empty((len(indices), self.width), np.float32)
        _expand(self.struct, indices, len(indices), vectors)
        return vectors
