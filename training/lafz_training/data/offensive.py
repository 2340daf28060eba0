"""Find a lexicon's offensive words."""

from collections.abc import Iterable
from pathlib import Path

from lafz.text.tokeniser import Tokeniser
from lafz.text.withheld import Withheld
from lafz_training.data.files import read_columns


def offensive_words(
    words: Iterable[str], language: str, lists: Iterable[Path], tokeniser: Tokeniser
) -> list[str]:
    """Find the offensive words by `lists`, and by Lafz's lists for the language if it has any."""
    entries = [entry for path in lists for (entry,) in read_columns(path, "word")]
    return list(filter(Withheld(language, tokeniser.normalise, (), entries).is_offensive, words))
