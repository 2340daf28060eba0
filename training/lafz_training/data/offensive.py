"""Find a lexicon's offensive words.

A list's entry is a word, in which `*` stands for any letters. One that starts with `-` is an
exception, and wins over every list.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lafz.text.forms import normalise
from lafz_training.data.files import read_columns, read_lines

_BUILT_IN = Path(__file__).with_name("offensive_words")


def offensive_words(words: Iterable[str], language: str, lists: Iterable[Path]) -> list[str]:
    """Lafz's own list for the language, where it has one, joins `lists`."""
    entries = [entry for path in lists for (entry,) in read_columns(path, "word")]
    if (own := _BUILT_IN / f"{language.lower()}.txt").exists():
        entries += [entry for line in read_lines(own) for entry in line.partition("#")[0].split()]
    offensive = _pattern([entry for entry in entries if not entry.startswith("-")])
    innocent = _pattern([entry[1:] for entry in entries if entry.startswith("-")])
    return [word for word in words if offensive.fullmatch(word) and not innocent.fullmatch(word)]


def _pattern(entries: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(normalise(e)).replace(r"\*", ".*") for e in entries))
