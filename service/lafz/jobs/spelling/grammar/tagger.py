"""Score each form of a word against the words on both sides of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.grammar import TAGGER, word_form_arrays
from lafz.bundles.word_list import WordList
from lafz.common.arrays import Floats, Ids
from lafz.runtime.components import Components
from lafz.runtime.words.vocabulary import find_words, word_list_struct
from lafz.text.rows import index_distinct
from lafz.text.sentences import distances_to_edges
from lafz.text.tokens import Keys


class Scored(NamedTuple):
    """The tokens that have other forms."""

    indices: Ids
    gains: Floats  # for each form of each: how much likelier it is than the typed one, in log-odds


class Tagger:
    def __init__(self, components: Components) -> None:
        arrays = components.indexes("grammar", lambda: word_form_arrays(components.bundle))
        self.forms, self.changes, self.biases = arrays["forms"], arrays["changes"], arrays["biases"]
        self._rows, self._descriptions = arrays["rows"], (arrays["ids"], arrays["numbers"])
        self.spellings = WordList(arrays)
        self._struct = word_list_struct(self.spellings)
        self._graph, self._runtime = components.graphs.open(TAGGER), components.runtime

    def rows(self, keys: Keys) -> NDArray[np.int32]:
        """Return each key's row in the table. That of an unknown word is 0."""
        return self._rows.take(np.maximum(find_words(self._struct, keys), 0))

    def __call__(self, rows: NDArray[np.int32], lengths: Sequence[int]) -> Scored:
        """`rows` has the tokens of sentences of these lengths, end to end."""
        (asked,) = self.forms[rows, 1].nonzero()
        if not len(asked):
            return Scored(asked, np.empty((0, self.forms.shape[1]), np.float32))
        forms = self.forms.take(rows.take(asked), 0)
        distinct, indices = index_distinct(rows.tolist() + forms.ravel().tolist())
        distinct_rows = np.array(distinct)
        inputs: dict[str, NDArray[Any]] = {
            "descriptions": np.concatenate(
                [part.take(distinct_rows, 0) for part in self._descriptions], 1, dtype=np.int32
            ),
            "tokens": indices[: len(rows)],
            "edges": distances_to_edges(lengths),
            "asked": asked.astype(np.int32),
            "forms": indices[len(rows) :].reshape(forms.shape),
        }
        logits = self._graph(**self._runtime.all_padded(inputs))[0][: len(asked)]
        is_other = forms > 0
        is_other[:, 0] = False
        return Scored(asked, np.where(is_other, logits - logits[:, :1], -np.inf))
