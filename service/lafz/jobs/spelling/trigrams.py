"""How well a word fits between its neighbours, by the corpus's counts."""

import numpy as np

from lafz.arrays import Ids
from lafz.text.tokens import UNKNOWN_ID

REACH = 2

_EDGE = np.full(REACH, UNKNOWN_ID)


def framed(ids: Ids) -> Ids:
    """A text may begin and end in mid-sentence, so nothing is assumed to lie beyond it."""
    return np.concatenate([_EDGE, ids, _EDGE])


def trigrams(frame: Ids, starts: Ids, ends: Ids, firsts: Ids, lasts: Ids) -> Ids:
    """For each choice that replaces `start:end` of a framed text, the three runs that cross into
    and out of it. `firsts` and `lasts` differ only where a choice is two words."""
    far, near, following, further = (
        frame[places] for places in (starts, starts + 1, ends + REACH, ends + REACH + 1)
    )
    runs = [
        [far, near, firsts],
        [np.where(firsts == lasts, near, firsts), lasts, following],
        [lasts, following, further],
    ]
    return np.array(runs).transpose(2, 0, 1)
