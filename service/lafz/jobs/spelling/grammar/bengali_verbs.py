"""Recognise a Bengali verb's person by its ending, and give its other persons."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lafz.text.tokens import WordCount

FIRST, THIRD, HONORIFIC = 0, 3, 4
_FEWEST_SIGHTINGS = 2
_CACHED_WORDS = 4096
# In the simple present, a root has its higher vowel with these persons: লিখি, but লেখে.
_HIGH_PERSONS = 0, 2
_RAISED, _LOWERED = str.maketrans("েোএও", "িুইউ"), str.maketrans("িুইউ", "েোএও")
_SIMPLE_PRESENT = "ি", "ই"
_ROOTS_OF_ONE_LETTER = "হনএ"
_VOWELS = "ােিোহন"  # হ and ন are roots that end in the vowel that is not written


class Verb(NamedTuple):
    persons: frozenset[int]  # that it agrees with
    forms: list[str]  # one for each person
    is_simple_present: bool  # many nouns and participles look like that


class Verbs:
    def __init__(self, tenses: Sequence[str], count: WordCount) -> None:
        self._tenses = [[endings.split("/") for endings in tense.split()] for tense in tenses]
        self._count = count
        self.read = lru_cache(_CACHED_WORDS)(self._read)

    def _read(self, key: str) -> Verb | None:
        """A word is a verb if the lexicon has its stem in three persons of one tense."""
        readings = list(self._readings(key))
        if not readings:
            return None
        return readings[0]._replace(persons=frozenset().union(*(one.persons for one in readings)))

    def _readings(self, key: str) -> Iterator[Verb]:
        for tense in self._tenses:
            is_present = tense[FIRST][0] in _SIMPLE_PRESENT
            for person, endings in enumerate(tense):
                stem = next((key[: -len(end)] for end in endings if key.endswith(end)), None)
                if stem is None or not (stem or len(endings[0]) > 2):
                    continue
                if len(stem) == 1 and stem not in _ROOTS_OF_ONE_LETTER:
                    continue
                if tense[FIRST][0] == "ই" and stem[-1] not in _VOWELS:
                    continue
                forms = [
                    self._form(
                        stem,
                        other,
                        is_present and (wanted in _HIGH_PERSONS) != (person in _HIGH_PERSONS),
                        wanted,
                    )
                    for wanted, other in enumerate(tense)
                ]
                if all(
                    self._count(forms[p]) >= _FEWEST_SIGHTINGS for p in (FIRST, THIRD, HONORIFIC)
                ):
                    yield Verb(frozenset([person]), forms, is_present)

    def _form(self, stem: str, endings: Sequence[str], may_shift: bool, person: int) -> str:
        shifted = stem.translate(_RAISED if person in _HIGH_PERSONS else _LOWERED)
        if (
            may_shift
            and len(stem) <= 4
            and self._count(shifted + endings[0]) > self._count(stem + endings[0]) / 4
        ):
            stem = shifted if self._count(shifted + endings[0]) else stem
        return (
            stem + endings[0]
            if person != 1
            else max((stem + end for end in endings), key=self._count)
        )
