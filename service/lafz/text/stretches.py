"""Cut a text into stretches that are taken to have one language: a sentence, in one script."""

import re
from collections.abc import Container, Iterator
from itertools import groupby
from typing import NamedTuple

from lafz.languages import SENTENCE_MARKS
from lafz.text.scripts import LATIN, scripts_of, word_script
from lafz.text.tokeniser import tokeniser_for
from lafz.text.tokens import Kind

_OWN_MARKS = SENTENCE_MARKS.removeprefix(".!?") + "\u0965|"
# It begins with one set of characters, because `re` then searches several times as fast.
_SENTENCE_END = re.compile(
    rf"""[\n\r\u2028\u2029{_OWN_MARKS}.!?]
    (?: (?<=\s) | (?<=[{_OWN_MARKS}]) [{_OWN_MARKS}]*+ ["')\]\u2019\u201d]*+
      | (?<![.!?].) [.!?]*+ ["')\]\u2019\u201d]*+ (?=\s) ) \s*+""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\s")
# A name says little about the language around it, so it is left out if enough words remain.
_NAME, _WORDS_WITHOUT_NAMES = re.compile(r" [A-Z][^\s]+"), 3
_LONGEST = 400  # characters; text with no punctuation may change its language too
_LATIN_WORDS_OF_A_CLAUSE = 4  # fewer, among words of another script, are loans and names
_TOKENISER = tokeniser_for()


class Stretch(NamedTuple):
    start: int
    script: str
    keys: list[str]  # of the words that show its language


def stretches_of(
    text: str, start: int, end: int, borrowers: Container[str]
) -> Iterator[Stretch | None]:
    """Those of `text[start:end]`, with None for each sentence that has no word.

    `borrowers` are the scripts whose writers mix in Latin words.
    """
    for first, last in _sentences(text, start, end):
        sentence = text[first:last]
        if len(scripts := scripts_of(sentence)) > 1:
            yield from _by_script(sentence, first, borrowers)
            continue
        keys = _TOKENISER.words(sentence)
        if LATIN in scripts and _NAME.search(sentence):
            others = _TOKENISER.words(_NAME.sub("", sentence))
            keys = others if len(others) >= _WORDS_WITHOUT_NAMES else keys
        yield Stretch(first, scripts.pop(), keys) if keys and scripts else None


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in (*map(re.Match.end, _SENTENCE_END.finditer(text, start, end)), end):
        while stop - start > _LONGEST and (space := _SPACE.search(text, start + _LONGEST, stop)):
            yield start, space.end()
            start = space.end()
        if start < stop:
            yield start, stop
        start = stop


def _by_script(sentence: str, offset: int, borrowers: Container[str]) -> list[Stretch]:
    tokens = (token for token in _TOKENISER.scan(sentence) if token.kind is Kind.WORD)
    words = [(script, token) for token in tokens if (script := word_script(token.key))]
    latin = sum(script == LATIN for script, _ in words)
    hosts = sum(script != LATIN and script in borrowers for script, _ in words)
    has_loans = hosts > 0 and (latin < 2 or 2 * latin <= 3 * hosts)
    stretches: list[Stretch] = []
    for script, group in groupby(words, lambda word: word[0]):
        run = [token for _, token in group]
        if script == LATIN and has_loans and len(run) < _LATIN_WORDS_OF_A_CLAUSE:
            continue
        if not stretches or stretches[-1].script != script:
            stretches.append(Stretch(offset + run[0].start * bool(stretches), script, []))
        stretches[-1].keys.extend(token.key for token in run)
    return stretches
