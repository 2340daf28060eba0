"""How well a word fits between its neighbours, by the corpus's counts."""

import numpy as np

from lafz.arrays import Ids
from lafz.text.tokens import UNKNOWN_ID

REACH = 2


def framed(ids: Ids) -> Ids:
    """A text may begin and end in mid-sentence, so nothing is assumed to lie beyond it."""
    return np.pad(ids, REACH, constant_values=UNKNOWN_ID)


def trigrams(frame: Ids, starts: Ids | int, ends: Ids | int, firsts: Ids, lasts: Ids) -> Ids:
    """For each choice that replaces `start:end` of a framed text, the three runs that cross into
    and out of it. `firsts` and `lasts` differ only where a choice is two words."""
    far, near, following, further = (
        np.broadcast_to(frame[places], firsts.shape)
        for places in (starts, starts + 1, ends + REACH, ends + REACH + 1)
    )
    runs = [
        [far, near, firsts],
        [np.where(firsts == lasts, near, firsts), lasts, following],
        [lasts, following, further],
    ]
    return np.array(runs).transpose(2, 0, 1)
