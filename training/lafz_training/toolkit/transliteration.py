"""What training needs of this job."""

from collections.abc import Sequence

from lafz.common.arrays import Floats
from lafz.common.slices import finish, runs_of
from lafz.runtime.components import Components
from lafz.runtime.transliteration.affixes import Converted
from lafz.runtime.transliteration.proposals import FEATURES
from lafz.runtime.transliteration.spellers import Capitals, Typed

__all__ = ["Capitals", "Typed", "convert", "describe"]

_WORDS_PER_RUN = 256


def describe(
    components: Components, words: Sequence[Typed]
) -> tuple[list[str], list[tuple[list[str], Floats]]]:
    """The features' names, and for each word its spellings and their rows of features."""
    described = []
    for keys, features, _ in map(components.converter.proposer, runs_of(words, _WORDS_PER_RUN)):
        end = 0
        described += [(own, features[end : (end := end + len(own))]) for own in keys]
    return FEATURES, described


def convert(components: Components, text: str, to_roman: bool = False) -> list[str]:
    """The likeliest spelling of each word."""
    converter = components.converter
    tokens = finish(converter.tokens(text))
    found: list[Converted] = finish(
        converter.to_roman(tokens, ()) if to_roman else converter.to_native(text, tokens, ())
    )
    return [one.spellings.keys[0] for one in found]
