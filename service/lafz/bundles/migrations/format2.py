"""Format 2 has no readout. NumPy does its work, more slowly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.stand_ins import Fields, Run, StandIns, StoredFiles
from lafz.common.arrays import Floats, Ids


def migrate(manifest: Fields, stand_ins: StandIns) -> None:
    stand_ins.graphs["readout.onnx"] = _readout


def _readout(stored: StoredFiles, mask: Floats) -> Run:
    output = stored.graph("output.onnx")

    def run(states: Floats, places: Ids, count: Ids) -> list[NDArray[Any]]:
        (scores,) = output(states=states)
        return [scores.take(places), *_top_k(scores + mask, count[0])]

    return run


def _top_k(scores: Floats, count: int) -> list[NDArray[Any]]:
    places = np.argpartition(-scores, max(count - 1, 0))[:, :count]
    places = np.take_along_axis(places, np.argsort(-np.take_along_axis(scores, places, 1)), 1)
    return [np.take_along_axis(scores, places, 1), places]
