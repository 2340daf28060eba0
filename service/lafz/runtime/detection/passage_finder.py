"""Split a text into passages, and give each its language.

The evidence, strongest first, is what the document or its path declares, a stretch's own words,
and the languages of the stretches around it.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import indices_by
from lafz.common.slices import Steps, gather
from lafz.formats.prose import Tags
from lafz.languages import UNDETERMINED
from lafz.languages.tags import read_tag
from lafz.runtime.detection.detector import Detector
from lafz.text.passages import Certainty, Passage
from lafz.text.scripts import LATIN
from lafz.text.stretches import Stretch, stretches_of

# Changing a text needs more certainty than leaving it alone.
_LIKELY_SERVED, _LIKELY_OTHER, _SURE = 0.9, 0.75, 0.99
_CERTAINTIES = tuple(Certainty)
_FEWEST_WORDS = 3  # of a script, to show that a text is in no served language
# A lone word that is sent to Lafz is nearly always in a served language, and a long text less so.
_SHORT_TEXT_LOG_ODDS = 3.25  # divided by the number of different words
_NAMED_ODDS = 5  # for a language that the caller or the document names
_STRETCHES_PER_SLICE, _GUESSES_PER_SLICE = 16, 512


@dataclass(frozen=True, eq=False)
class Served:
    """The languages that a request can be answered in."""

    by_script: Mapping[str, str]  # the language that a doubtful passage of each script is read as
    own_tags: Mapping[str, str]  # from each tag in lower case to its model's language
    is_named: bool  # by the caller


class _Expectation(NamedTuple):
    """What is likely in one script, before a text's words are read."""

    served: set[str]
    priors: list[float]
    is_favoured: list[bool]  # for each language: whether a short text is likelier to be in it


class _Guess(NamedTuple):
    language: str
    certainty: Certainty
    probabilities: dict[str, float]


class PassageFinder:
    def __init__(self, detector: Detector, served: Served) -> None:
        self._detector, self._served = detector, served
        self._expected = cache(self._expectation)

    def __call__(
        self, text: str, declarations: Sequence[tuple[int, Tags]] = ((0, ()),)
    ) -> Steps[list[Passage]]:
        """`declarations` has each position from which other tags hold."""
        stretches: list[Stretch] = []
        declared: list[str | None] = []
        for index, (start, tags) in enumerate(declarations, 1):
            end = declarations[index][0] if index < len(declarations) else len(text)
            found = stretches_of(text, start, end, self._served.by_script)
            for count, stretch in enumerate(found, 1):
                if stretch:
                    stretches.append(stretch)
                    declared.append(_declared_language(tags, stretch.script) if tags else None)
                if not count % _STRETCHES_PER_SLICE:
                    yield
        if len(stretches) == 1:  # as in most requests, and then there is nothing to group or join
            (guess,) = yield from self._guess(stretches, stretches[0].script, declared[0])
            return [_passage(text, 0, len(text), [(stretches[0], guess)])]
        guesses: dict[int, _Guess] = {}
        groups = indices_by(zip((stretch.script for stretch in stretches), declared, strict=True))
        for (script, language), indices in groups.items():
            group_guesses = yield from self._guess(
                [stretches[i] for i in indices], script, language
            )
            guesses.update(zip(indices, group_guesses, strict=True))
        judged = [(stretch, guesses[index]) for index, stretch in enumerate(stretches)]
        judged = self._without_loans(judged) if len(groups) > 1 else judged
        return (yield from gather(_joined(text, judged)))

    def _guess(
        self, stretches: Sequence[Stretch], script: str, declared: str | None
    ) -> Steps[list[_Guess]]:
        """For the stretches of one script, under one declaration."""
        declared_served = self._served.own_tags.get(declared.lower()) if declared else None
        model, default = self._detector.languages_of(script), self._served.by_script.get(script)
        if declared and declared_served not in model.languages:
            return [_certain(declared_served or declared)] * len(stretches)
        # The detector cannot rule out a language that it was never taught.
        if default not in model.languages and (default or not model.languages):
            return [_certain(default or UNDETERMINED)] * len(stretches)
        keys = [stretch.keys for stretch in stretches]
        word_count = len(set().union(*keys))
        served, usual, is_favoured = self._expected(script, declared_served)
        short_odds = math.exp(_SHORT_TEXT_LOG_ODDS / word_count)
        priors = [
            p * short_odds if is_so else p for p, is_so in zip(usual, is_favoured, strict=True)
        ]
        has_enough, guesses = not default or word_count >= _FEWEST_WORDS, []
        for row in (yield from model(keys, priors)):
            guesses.append(
                _judged(dict(zip(model.languages, row, strict=True)), served, has_enough)
            )
            if not len(guesses) % _GUESSES_PER_SLICE:
                yield
        if not declared_served:
            return guesses
        # A page in one of our languages may still quote another, which must not be corrected.
        return [
            g if g.language != declared_served and g.certainty else _certain(declared_served)
            for g in guesses
        ]

    def _expectation(self, script: str, declared: str | None) -> _Expectation:
        model = self._detector.languages_of(script)
        served = {declared} if declared else set(self._served.own_tags.values())
        is_served = np.isin(model.languages, list(served))
        odds = np.where(is_served, _NAMED_ODDS if declared or self._served.is_named else 1, 1)
        is_favoured = is_served | np.isin(model.languages, model.always_expected)
        return _Expectation(served, (model.priors * odds).tolist(), is_favoured.tolist())

    def _without_loans(
        self, judged: Sequence[tuple[Stretch, _Guess]]
    ) -> list[tuple[Stretch, _Guess]]:
        """In a text that is mostly in another script, a few Latin words are names and terms."""
        latin = sum(len(one.keys) for one, _ in judged if one.script == LATIN)
        borrowers = self._served.by_script.keys() - {LATIN}
        if latin > sum(len(one.keys) for one, _ in judged if one.script in borrowers):
            return list(judged)
        return [
            (one, guess)
            for one, guess in judged
            if one.script != LATIN or (guess.certainty and len(one.keys) >= _FEWEST_WORDS)
        ]


def _declared_language(tags: Tags, script: str) -> str | None:
    """A tag has a say only in its own script, since `lang="en"` is often left from a template."""
    return next((tag.language for tag in map(read_tag, tags) if tag and tag.script == script), None)


def _certain(language: str) -> _Guess:
    return _Guess(language, Certainty.SURE, {language: 1.0})


def _judged(probabilities: dict[str, float], served: Collection[str], has_enough: bool) -> _Guess:
    language = max(probabilities, key=probabilities.__getitem__)
    if language in served:
        probability, likely = probabilities[language], _LIKELY_SERVED
    else:
        probability = has_enough * (1 - sum(probabilities.get(tag, 0) for tag in served))
        likely = _LIKELY_OTHER
    certainty = _CERTAINTIES[(probability >= likely) + (probability >= _SURE)]
    return _Guess(language, certainty, probabilities)


def _joined(text: str, judged: Sequence[tuple[Stretch, _Guess]]) -> Iterator[Passage]:
    """Neighbours with the same guess become one passage."""
    groups = [list(group) for _, group in groupby(judged, lambda one: (one[0].script, *one[1][:2]))]
    starts = [0, *(group[0][0].start for group in groups[1:]), len(text)]
    for group, start, end in zip(groups, starts, starts[1:], strict=False):
        yield _passage(text, start, end, group)


def _passage(text: str, start: int, end: int, group: Sequence[tuple[Stretch, _Guess]]) -> Passage:
    stretch, (language, certainty, probabilities) = group[0]
    word_count = len(stretch.keys)
    if len(group) > 1:
        word_count, probabilities = sum([len(one.keys) for one, _ in group]), {}
        for one, guess in group:
            share = len(one.keys) / word_count
            for tag, probability in guess.probabilities.items():
                probabilities[tag] = probabilities.get(tag, 0) + share * probability
    part = text[start:end]
    span = end - len(part.lstrip()), start + len(part.rstrip())
    return Passage(*span, stretch.script, language, certainty, word_count, probabilities)
