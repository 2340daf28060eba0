"""Give a converted sentence the punctuation of its new script. Other marks stay as they are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from lafz.languages import LANGUAGES, full_stop, romanisation_of

# A sentence's mark follows a word or a number, and then comes a space or the end of a quotation.
_MARK = re.compile(
    r"""(?<![.,;\s])([.,;?।۔،؛؟])(?![.,])(?=[?!؟]*+["'\u201d\u2019)\]]*+(?:\s|$|[\U0001f000-\U0001faff\u2600-\u27bf]))|[।۔،؛؟]"""
)
_LAST_WORD = re.compile(r"[A-Za-z0-9]*+\Z")
_LINE = re.compile(r"[^\r\n]++")
_TIGHT_SEPARATOR = re.compile(r"[,;][^\s\d]|(?<!\d)[,;]\d")
_LOOK_BACK = 8  # characters; no abbreviation is longer
_SEPARATORS = ",;"


@cache
def _latin_marks() -> dict[str, str]:
    return {
        **{mark: "." for language in LANGUAGES.values() for mark in language.sentence_marks[:1]},
        **{own: latin for tag in LANGUAGES for latin, own in romanisation_of(tag).marks.items()},
    }


def converted_marks(
    text: str, words: Sequence[tuple[int, int]], language: str, is_to_roman: bool
) -> Iterator[tuple[int, str]]:
    """Yield the position and the new form of each mark in a line that has converted `words`."""
    rules = romanisation_of(language)
    own = {} if is_to_roman else {".": full_stop(language), **rules.marks}
    ends, index = {end for _, end in words}, 0
    lines = [line.span() for line in _LINE.finditer(text)]
    is_table = _is_a_table([text[start:end] for start, end in lines])
    for start, end in lines:
        while index < len(words) and words[index][1] <= start:
            index += 1
        if index == len(words) or words[index][0] >= end:
            continue
        has_cells = is_table or _TIGHT_SEPARATOR.search(text, start, end)
        for found in _MARK.finditer(text, words[index][1], end):
            position, latin = found.start(), _latin_marks().get(found[0], found[0])
            if (new := own.get(latin, latin)) == found[0] or (latin in _SEPARATORS and has_cells):
                continue
            word = next(_LAST_WORD.finditer(text, max(start, position - _LOOK_BACK), position))[0]
            if found[0] == "." and _is_an_abbreviation(word, rules.abbreviations):
                continue
            # After a quotation mark or a bracket, a comma may part the values of JSON or of code.
            if found[0] not in _SEPARATORS or position in ends or word:
                yield position, new


def _is_a_table(lines: Sequence[str]) -> bool:
    """Its rows have equally many separators, and its first row is no sentence."""
    if len(lines) < 2 or lines[0].rstrip().endswith((*".?!,", *_latin_marks())):
        return False
    counts = [Counter(line.count(separator) for line in lines) for separator in _SEPARATORS]
    return any(len(count) == 1 and 0 not in count for count in counts)


def _is_an_abbreviation(word: str, listed: frozenset[str]) -> bool:
    """A capital letter alone is an initial. A small one may be a word, as h is for hai."""
    return word.lower() in listed or (len(word) == 1 and word.isupper())
