"""The common words that are easily mistyped as others, as the kernel beside this reads them."""

from functools import cache
from itertools import chain

import numpy as np

from lafz.bundles.word_list import Arrays, WordList, word_arrays
from lafz.jobs.spelling.schema import CONFUSIONS
from lafz.kernels import Struct, struct
from lafz.runtime.components import Components
from lafz.runtime.words.vocabulary import word_list_struct
from lafz.text.tokens import CLASS_KEYS, LINE_START

# A typed word, then each word that may have been meant, with its log-odds out of context.
Confusions = dict[str, dict[str, float]]


def open_confusions(components: Components) -> tuple[Struct, int]:
    """Return the kernel's struct, and the most rivals that any word has."""

    @cache
    def read() -> Confusions:
        confusions: Confusions = components.bundle.json(CONFUSIONS)
        return confusions

    def number() -> Arrays:
        rivals, log_odds = list(chain(*read().values())), chain(*map(dict.values, read().values()))
        return {
            **word_arrays(rivals),
            "bounds": np.cumsum([0, *map(len, read().values())]),
            "ids": components.vocabulary.ids(rivals),
            "log_odds": np.fromiter(log_odds, float),
        }

    typed = components.indexes("confused-words", lambda: word_arrays(list(read())))
    rivals = components.indexes("confused-rivals", number)
    confusions = struct(
        "Confusions",
        typed=word_list_struct(WordList(typed)),
        rivals=word_list_struct(WordList(rivals)),
        **{name: rivals[name] for name in ("bounds", "ids", "log_odds")},
        line_start=CLASS_KEYS.index(LINE_START),
    )
    return confusions, int(np.diff(rivals["bounds"]).max(initial=0))
