"""A passage: a part of a text that is in one language."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lafz.languages import ENGLISH, UNDETERMINED

_LOAN_WEIGHT = 0.25  # of an English word, in a text that also has another script


class Certainty(IntEnum):
    """That a passage is in its served language or, if it is in none, that it is in none."""

    DOUBTFUL = 0
    LIKELY = 1
    SURE = 2


class Passage(NamedTuple):
    """It reaches to the next one, less the white space between them."""

    start: int
    end: int
    script: str
    language: str
    certainty: Certainty
    word_count: int
    probabilities: dict[str, float]  # of each language, for its words on average


def weights_of(passages: Sequence[Passage]) -> list[float]:
    """How much each says about the whole text's language. Writers borrow English freely."""
    is_mixed = any(passage.script != passages[0].script for passage in passages)
    english = _LOAN_WEIGHT if is_mixed else 1
    return [p.word_count * (english if p.language == ENGLISH else 1) for p in passages]


def language_scores(passages: Sequence[Passage]) -> dict[str, float]:
    """Each language's share of the whole text, the largest first."""
    weights, scores = weights_of(passages), dict[str, float]()
    total = sum(weights)
    for passage, weight in zip(passages, weights, strict=True):
        for language, probability in passage.probabilities.items():
            scores[language] = scores.get(language, 0) + probability * weight / total
    return dict(sorted(scores.items(), key=lambda pair: -pair[1])) or {UNDETERMINED: 1.0}


def language_runs(passages: Iterable[Passage | None]) -> Iterator[tuple[int, int, str]]:
    """The start, end and language of each run of passages of one language. None parts two runs."""
    run = None
    for passage in (*passages, None):
        if run and passage and run[2] == passage.language:
            run = run[0], passage.end, run[2]
            continue
        if run:
            yield run
        run = (passage.start, passage.end, passage.language) if passage else None


def parts_of(text: str, size: int) -> Iterator[tuple[int, str]]:
    """Cut a text to a size, and give each part's offset. A part ends with a line or a word."""
    start = 0
    while start < len(text):
        end = start + size
        if end < len(text):
            cuts = (text.rfind(gap, start, end) + 1 for gap in "\n\r \t")
            end = next(filter(None, cuts), end)
        yield start, text[start:end]
        start = end
