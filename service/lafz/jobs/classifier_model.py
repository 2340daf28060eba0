"""A CoCNN's bundle that holds classifiers and no language model."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import Lexicon, read_top_words
from lafz.jobs.served import ServedModel, Tokens
from lafz.runtime.graphs import Floats, Graph, Runtime, warm_sizes
from lafz.text.alphabet import Alphabet
from lafz.text.rows import Keys, classifier_inputs
from lafz.text.tokens import UNKNOWN_ID, settle, tokenise


class ClassifierModel(ServedModel):
    def __init__(self, bundle: Bundle, runtime: Runtime, tasks: Collection[str]) -> None:
        super().__init__(bundle, tasks)
        shape = bundle.manifest.network
        assert shape, "the manifest's schema requires it of a CoCNN"
        self.provider = runtime.provider
        self._alphabet = Alphabet(shape.alphabet, shape.word_width)
        self._ids = {key: i for i, key in enumerate(read_top_words(bundle)[0])}
        self._lexicon = Lexicon.read(bundle)
        self.classifiers = {
            name: Graph(bundle.path(task.graph), runtime) for name, task in self.tasks.items()
        }
        tokens = tokenise(" ".join(self._lexicon.words[:16]))
        for size in warm_sizes(self.provider):
            for task in self.tasks:
                self.classify([tokens] * size, task)

    def read(self, rows: Sequence[Keys], task: str) -> tuple[Floats, Sequence[bool]]:
        inputs = classifier_inputs(rows, self._alphabet, self._word_ids)
        return self.classifiers[task](**inputs), [False] * len(rows)

    def settled(self, tokens: Tokens) -> Tokens:
        return settle(tokens, self._lexicon.count)

    def _word_ids(self, keys: Keys) -> NDArray[np.int32]:
        return np.array([self._ids.get(key, UNKNOWN_ID) for key in keys], np.int32)
