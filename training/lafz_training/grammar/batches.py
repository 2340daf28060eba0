"""Sentences of the corpus, with errors planted in what the tagger reads of them."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.grammar import CHANGES
from lafz.text.sentences import distances_to_edges, sentence_lengths
from lafz_training.data.batches import Batch
from lafz_training.grammar.words import Words

_SHARE_PLANTED = 0.03  # of the words that have forms
_SHARE_SPREAD = 0.4  # a writer who gets one word wrong often makes the next agree with it
_HOW_OFTEN = {"gender": 1.0, "case": 1.0, "person": 0.5, "number": 0.4}
_SENTENCE_LENGTHS = 3, 80


def planted(
    words: Words, rows: NDArray[np.int32], share: float, rng: np.random.Generator
) -> NDArray[np.int32]:
    """Return the rows, with some words in another form. Common forms are typed more often."""
    has_forms = words.forms[rows, 1] > 0
    is_chosen = has_forms & (rng.random(len(rows)) < share)
    is_chosen[1:] |= is_chosen[:-1] & has_forms[1:] & (rng.random(len(rows) - 1) < _SHARE_SPREAD)
    forms, changes = words.forms[rows[is_chosen], 1:], words.changes[rows[is_chosen], 1:]
    weights = (
        np.array([_HOW_OFTEN[name] for name in CHANGES])[changes]
        * (forms > 0)
        / np.sqrt(forms + 100)
    )
    columns = (weights / rng.exponential(size=weights.shape)).argmax(1)
    wrong = rows.copy()
    wrong[is_chosen] = forms[np.arange(len(forms)), columns]
    return wrong


class Batches:
    """Each depends only on the seed and the step, so a run can be resumed."""

    def __init__(self, words: Words, repeats: NDArray[np.float64], size: int, seed: int) -> None:
        """`repeats` says for each token of the corpus how often to read it, in proportion."""
        lengths = np.array(sentence_lengths(words.is_end[words.stream]))
        starts = lengths.cumsum() - lengths
        is_used = (lengths >= _SENTENCE_LENGTHS[0]) & (lengths <= _SENTENCE_LENGTHS[1])
        rng = np.random.default_rng(seed)
        times = (repeats[starts] * is_used + rng.random(len(starts))).astype(int)
        self._starts, self._lengths = starts.repeat(times), lengths.repeat(times)
        self._order = rng.permutation(len(self._starts))
        self._words, self._seed = words, seed
        self._sentences = max(1, round(size / self._lengths.mean()))

    def __getitem__(self, step: int) -> Batch:
        words, rng = self._words, np.random.default_rng([self._seed, step])
        chosen = self._order.take(np.arange(self._sentences) + step * self._sentences, mode="wrap")
        edges = distances_to_edges(lengths := self._lengths[chosen].tolist())
        positions = self._starts[chosen].repeat(lengths) + edges[:, 0]
        rows, own = words.stream[positions], np.arange(len(positions), dtype=np.int32)
        (asked,) = words.forms[rows, 1].nonzero()
        typed, forms = planted(words, rows, _SHARE_PLANTED, rng), words.forms[rows[asked]]
        others = np.unique(forms)
        form_indices = len(rows) + others.searchsorted(forms)
        form_indices[:, 0] = asked
        return {
            "descriptions": np.vstack(
                [words.describe_in_corpus(positions), words.describe(others)]
            ),
            "tokens": np.where(typed == rows, own, len(rows) + others.searchsorted(typed)).astype(
                np.int32
            ),
            "edges": edges,
            "asked": asked.astype(np.int32),
            "forms": form_indices.astype(np.int32),
            "is_form": forms > 0,
        }
