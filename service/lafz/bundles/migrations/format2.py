"""Format 2 has no readout and no search by cosine. NumPy does their work, more slowly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats, Ids
from lafz.bundles.stand_ins import Fields, Run, StandIns, StoredFiles


def migrate(manifest: Fields, stand_ins: StandIns) -> None:
    stand_ins.graphs["readout-integer.onnx"] = stand_ins.graphs["readout-float.onnx"] = _readout
    stand_ins.graphs["nearest.onnx"] = _nearest


def _readout(stored: StoredFiles, mask: Floats) -> Run:
    output = stored.graph("output.onnx")

    def run(states: Floats, places: Ids, count: Ids) -> list[NDArray[Any]]:
        (scores,) = output(states=states)
        return [scores.take(places), *_top_k(scores + mask, count[0])]

    return run


def _nearest(_: StoredFiles, words: Floats, scales: Floats, mask: Floats) -> Run:
    return lambda directions, count: _top_k(directions @ words.T * scales + mask, count[0])


def _top_k(scores: Floats, count: int) -> list[NDArray[Any]]:
    places = np.argpartition(-scores, max(count - 1, 0))[:, :count]
    places = np.take_along_axis(places, np.argsort(-np.take_along_axis(scores, places, 1)), 1)
    return [np.take_along_axis(scores, places, 1), places]
