"""Find a lexicon's offensive words.

A list's entry is a word, in which `*` stands for any letters. One that starts with `-` is an
exception, and wins over every list.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lafz.text.tokeniser import Tokeniser
from lafz_training.data.files import built_in_lines, read_columns


def offensive_words(
    words: Iterable[str], language: str, lists: Iterable[Path], tokeniser: Tokeniser
) -> list[str]:
    """Lafz's own list for the language, where it has one, joins `lists`."""
    entries = [entry for path in lists for (entry,) in read_columns(path, "word")]
    entries += " ".join(built_in_lines(language, "offensive.txt")).split()
    entries = list(map(tokeniser.normalise, entries))
    offensive = _pattern([entry for entry in entries if not entry.startswith("-")])
    innocent = _pattern([entry[1:] for entry in entries if entry.startswith("-")])
    return [word for word in words if offensive.fullmatch(word) and not innocent.fullmatch(word)]


def _pattern(entries: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(e).replace(r"\*", ".*") for e in entries))
