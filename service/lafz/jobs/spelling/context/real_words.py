"""Suspect a common word where one that is easily mistyped as it would fit better."""

from functools import cache, lru_cache
from itertools import chain

import numpy as np

from lafz.bundles.word_list import Arrays
from lafz.common.arrays import log_softmax
from lafz.common.slices import Steps
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.context.token_ids import Passage
from lafz.jobs.spelling.schema import CONFUSIONS
from lafz.jobs.spelling.suspects import IMPOSSIBLE, Candidates, Suspect, Suspicion
from lafz.kernels import kernel, packed, struct
from lafz.runtime.components import Components
from lafz.runtime.words.vocabulary import Vocabulary, word_list_struct
from lafz.text.tokens import CLASS_KEYS, LINE_START

# A typed word, then each word that may have been meant, with its log-odds out of context.
Confusions = dict[str, dict[str, float]]

_WORDS_PER_RUN, _CACHED_WORDS = 256, 256
_find_misfits = kernel("find_misfits")


class RealWordErrors:
    def __init__(self, components: Components) -> None:
        @cache
        def read() -> Confusions:
            confusions: Confusions = components.bundle.json(CONFUSIONS)
            return confusions

        self._confusions = components.indexes.table("confusions", read)
        self._suspect = lru_cache(_CACHED_WORDS)(self._doubted)
        self._struct = struct(
            "Confusions",
            typed=word_list_struct(self._confusions.keys),
            **components.indexes("confused-ids", lambda: _numbered(read(), components.vocabulary)),
            line_start=CLASS_KEYS.index(LINE_START),
        )

    def suspects(self, passage: Passage, known: KnownWords) -> Steps[list[Suspect]]:
        suspects, misfits = [], np.empty(_WORDS_PER_RUN, np.int32)
        for first in range(0, len(passage.keys), _WORDS_PER_RUN):
            run = passage.keys[first : first + _WORDS_PER_RUN]
            size = _find_misfits(
                self._struct, passage.struct, packed(run), first, len(run), misfits
            )
            suspects += [
                self._suspect(passage.keys[position]).at(position)
                for position in misfits[:size].tolist()
                if not known.covers(passage.keys[position])
            ]
            yield
        return suspects

    def _doubted(self, typed: str) -> Suspect:
        odds = self._confusions.get(typed, {})
        candidates = Candidates(typed, list(odds), np.full(len(odds), np.nan, np.float32))
        log_probabilities = log_softmax(np.array([0, IMPOSSIBLE, *odds.values()]))
        return Suspect(0, candidates, log_probabilities, Suspicion.REAL_WORD)


def _numbered(confusions: Confusions, vocabulary: Vocabulary) -> Arrays:
    return {
        "bounds": np.cumsum([0, *map(len, confusions.values())]),
        "ids": vocabulary.ids(list(chain(*confusions.values()))),
        "log_odds": np.array(
            [odds for alternatives in confusions.values() for odds in alternatives.values()], float
        ),
    }
