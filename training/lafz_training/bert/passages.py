"""A corpus in pieces, cut into passages of consecutive sentences, and paired for NSP."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.languages import SENTENCE_MARKS
from lafz.text.pieces import Pieces
from lafz.text.tokens import LINE_START
from lafz_training.data.corpus import Corpus

Span = tuple[int, int]  # a start and an end in a corpus's pieces

_SHORTEST_SENTENCE = 4  # tokens; a stop that comes sooner mostly follows a title or an initial


class Example(NamedTuple):
    first: Span
    second: Span | None = None

    @property
    def length(self) -> int:
        """The number of pieces, control tokens included."""
        return 1 + sum(span[1] - span[0] + 1 for span in self if span)

    @property
    def is_swapped(self) -> bool:
        return self.second is not None and self.second[0] != self.first[1]


class Passages:
    def __init__(self, corpus: Corpus, pieces: Pieces, row_length: int) -> None:
        splits = [pieces.split(key) for key in corpus.keys]
        offsets = np.cumsum([0, *(len(splits[key]) for key in corpus.stream.tolist())])
        self.ids = np.fromiter(
            chain.from_iterable(map(splits.__getitem__, corpus.stream)), np.int32
        )
        self.starts_word = np.isin(np.arange(len(self.ids)), offsets)
        self._capacity = row_length - 3  # a pair has three control tokens
        self._bounds: list[list[int]] = []  # for each passage, where its sentences start and end
        for start, end, continues in _sentences(corpus):
            self._add(int(offsets[start]), int(offsets[end]), continues)

    def examples(self, paired: float, rng: np.random.Generator) -> list[Example]:
        """Every passage once. Half of the pairs exchange their second parts."""
        examples, to_swap = [], []
        for bounds, draw in zip(self._bounds, rng.random(len(self._bounds)), strict=True):
            if len(bounds) > 2 and draw < paired:
                cut = bounds[rng.integers(1, len(bounds) - 1)]
                pair = (bounds[0], cut), (cut, bounds[-1])
                if draw < paired / 2:
                    to_swap.append(pair)
                else:
                    examples.append(Example(*pair))
            else:
                examples.append(Example((bounds[0], bounds[-1])))
        # Each takes the next shorter second part, so that it fits and its length is no clue.
        to_swap = [to_swap[i] for i in rng.permutation(len(to_swap))]
        to_swap.sort(key=lambda pair: pair[1][1] - pair[1][0])
        examples += [Example(*pair) for pair in to_swap[:1]]
        return examples + [Example(first, second) for (_, second), (first, _) in pairwise(to_swap)]

    def _add(self, start: int, end: int, continues: bool) -> None:
        last = self._bounds[-1] if self._bounds else None
        if continues and last and start < end <= last[0] + self._capacity and last[-1] == start:
            last.append(end)
        else:
            self._bounds += map(list, pairwise([*range(start, end, self._capacity), end]))


def _sentences(corpus: Corpus) -> list[tuple[int, int, bool]]:
    """Yield each sentence's span, and whether it follows the one before in the same document."""

    def where(*keys: str) -> NDArray[np.bool_]:
        return np.array([key in keys for key in corpus.keys])[corpus.stream]

    is_line, is_stop = where(LINE_START), where(*SENTENCE_MARKS)
    is_word = np.array([key[0].isalpha() for key in corpus.keys])[corpus.stream]
    starts: list[int] = []
    for index in np.flatnonzero(is_line | (np.roll(is_stop, 1) & is_word)).tolist():
        if is_line[index] or index - starts[-1] > _SHORTEST_SENTENCE:
            starts.append(index)
    continues = np.ones(len(corpus.stream), bool)
    continues[is_line] = corpus.continues
    return [(start, end, continues[start]) for start, end in pairwise([*starts, len(is_line)])]
