"""Run a small network that scores each of several candidates from its features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats
from lafz.bundles.stand_ins import Run
from lafz.runtime.graphs import Runtime

# By name, because each bundle lists those that its rankers were trained on. A number stands for
# the same value in every row.
Columns = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Ranker:
    graph: Run
    features: Sequence[str]
    runtime: Runtime

    def logits(self, columns: Columns) -> Floats:
        return self.logits_of_rows(stack(columns, self.features))

    def logits_of_rows(self, features: Floats) -> Floats:
        return self.graph(features=self.runtime.padded(features))[0][: len(features)]


def stack(columns: Columns, names: Sequence[str]) -> Floats:
    features = np.empty((len(columns[names[0]]), len(names)), np.float32)
    for place, name in enumerate(names):
        features[:, place] = columns[name]
    return features
