"""Rows of keys as the inputs of a classifier's graph."""

from collections.abc import Callable, Sequence
from typing import Any

from lafz.bundles.manifest import Stages
from lafz.bundles.word_list import Arrays
from lafz.kernels import packed_rows
from lafz.runtime.networks.learner import Learner
from lafz.runtime.networks.windows import lay_out
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.sessions.graphs import Runtime
from lafz.runtime.words.int8_rows import Int8Rows
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.rows import run_members, whole_rows
from lafz.text.tokens import Keys

# The inputs, and for each row whether they leave some of it out.
ClassifierInputs = tuple[dict[str, Any], Sequence[bool]]
Encode = Callable[[Sequence[Keys]], ClassifierInputs]

# Each task has different CNNvecs, so storing all top words would take too much memory.
_PRECOMPUTED_WORDS = 8192


def in_rows(encode: Encode, runtime: Runtime, rows: Sequence[Keys]) -> ClassifierInputs:
    inputs, cut = encode(rows)
    return {name: runtime.padded(values, 2) for name, values in inputs.items()}, cut


class InWindows:
    def __init__(
        self,
        graphs: BundleGraphs,
        vocabulary: Vocabulary,
        learner: str,
        stages: Stages,
        pools: bool,
    ) -> None:
        """`pools` says that the graph itself pools each row's states."""
        self._pools = pools
        self._runtime, self._vocabulary, self._stages = graphs.runtime, vocabulary, stages
        self._learner = Learner(graphs, learner, vocabulary)

        def compute() -> Arrays:
            words = list(vocabulary.top_words)[:_PRECOMPUTED_WORDS]
            return self._learner.table(words).arrays()

        self._precomputed = Int8Rows(**graphs.indexes(f"{learner}-cnnvecs", compute))

    def __call__(self, rows: Sequence[Keys]) -> ClassifierInputs:
        distinct, inputs = lay_out(packed_rows(rows), self._stages, every=True)
        cnnvecs, ids, _ = self._learner(distinct, self._precomputed)
        words = {"cnnvecs": cnnvecs, **self._vocabulary.word_inputs(ids), **inputs}
        members = run_members(whole_rows(rows)) if self._pools else {}
        texts = {name: self._runtime.padded(values, 2) for name, values in members.items()}
        return self._runtime.all_padded(words) | texts, [False] * len(rows)
