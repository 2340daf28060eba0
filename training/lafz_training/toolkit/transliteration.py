"""What training needs of this job."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from lafz.common.arrays import Floats
from lafz.common.slices import finish, runs_of
from lafz.runtime.components import Components
from lafz.runtime.transliteration.affixes import Converted
from lafz.runtime.transliteration.spellers import FEATURES, Capitals, Typed

__all__ = ["Capitals", "Typed", "convert", "describe"]

_WORDS_PER_RUN = 256


def describe(
    components: Components, words: Sequence[Typed]
) -> tuple[list[str], list[tuple[list[str], Floats]]]:
    """The features' names, and for each word its spellings and their rows of features."""
    proposals = chain.from_iterable(
        map(components.converter.proposer, runs_of(words, _WORDS_PER_RUN))
    )
    return FEATURES, [
        (list(proposal), np.array(list(proposal.values()), np.float32)) for proposal in proposals
    ]


def convert(components: Components, text: str, to_roman: bool = False) -> list[str]:
    """The likeliest spelling of each word."""
    converter = components.converter
    tokens = finish(converter.tokens(text))
    found: list[Converted] = finish(
        converter.to_roman(tokens, ()) if to_roman else converter.to_native(text, tokens, ())
    )
    return [one.spellings.keys[0] for one in found]
