"""A text, as the counts of n-grams read it."""

from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Ids
from lafz.common.slices import Steps, gather, runs_of
from lafz.jobs.spelling.suspects import is_one_word
from lafz.kernels import Struct, struct
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

_TOKENS_PER_RUN = 4096


class Passage(NamedTuple):
    keys: Keys
    ids: Ids
    is_one_word: bool
    struct: Struct


def read_passage(components: Components, keys: Keys) -> Steps[Passage]:
    runs = yield from gather(map(components.vocabulary.ids, runs_of(keys, _TOKENS_PER_RUN)), 2)
    ids = runs[0] if len(runs) == 1 else np.concatenate([np.empty(0, np.intp), *runs])
    for_kernels = struct("Passage", ngrams=components.ngrams.struct, ids=ids, length=len(ids))
    return Passage(keys, ids, is_one_word(keys), for_kernels)
