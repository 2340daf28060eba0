"""The last tokens of each text of a batch. Writers repeat themselves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT
from lafz.jobs.next_word.network_scorer import Pairs, Query, paired
from lafz.runtime.vocabulary import Vocabulary
from lafz.text.tokens import LINE_START, UNKNOWN_ID


class History:
    def __init__(
        self, vocabulary: Vocabulary, queries: Sequence[Query], most: int, room: int
    ) -> None:
        """`ids` has a row for each text, filled from the right, and `room` more unknown ones."""
        texts = [[LINE_START, *query.keys[-most:]][-most:] for query in queries]
        self.lengths = np.array([len(keys) for keys in texts])
        ages = np.arange(self.lengths.max() + room, 0, -1)
        present = ages <= self.lengths[:, None]
        self.ids = np.full(present.shape, UNKNOWN_ID)
        self.ids[present] = vocabulary.ids([key for keys in texts for key in keys])

        rows = vocabulary.rows[self.ids]
        admitted = rows != ABSENT
        for at, query in enumerate(queries):
            if query.completions:
                admitted[at] = query.admits(rows[at])
        # Each of these has an entry for each use of a word that may be offered.
        self._owners, self._places = owners, places = admitted.nonzero()
        self.pairs: Pairs = paired(owners, rows[admitted])
        self.ages = ages[places]

    def followed(self, length: int) -> NDArray[np.bool_]:
        """Whether each use came after the `length` tokens that now end its text."""
        same: NDArray[np.bool_] = self.ages + length <= self.lengths[self._owners]
        for back in range(1, length + 1):
            same &= self.ids[self._owners, self._places - back] == self.ids[self._owners, -back]
        return same
