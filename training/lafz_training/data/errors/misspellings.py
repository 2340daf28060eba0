"""Find the misspellings among a lexicon's words, however common they are."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import chain, permutations, takewhile

from lafz.bundles.lexicon import Entry, Mark
from lafz.languages import listed_lines
from lafz.languages.language import SpellingRules
from lafz.text.morphology import Morphology
from lafz.text.tokeniser import Tokeniser
from lafz_training.data.errors.spacing import Spaced

Corrections = dict[str, tuple[str, float]]  # each misspelling's right word, and its probability

SURE = 0.97  # a first guess, which `add_safe_fixes` replaces with what it measures
# Where writers use the wrong form this much beside the right one, it is flagged but not changed.
_WIDESPREAD_SHARE, WIDESPREAD = 0.5, 0.55
_TIMES_AS_COMMON = 8  # that a dictionary's word must be, for its lookalike to count as misspelt
_SHORTEST_LOOKALIKE = 4
_SHARE_OF_A_STANDARD = 0.25  # of a wrong form's count; a rarer right form is not in use
_SHORTEST_WITH_ENDINGS = 4


def listed_corrections(language: str, tokeniser: Tokeniser) -> dict[str, str]:
    """Read the language's corrections.txt, and map each misspelling to its right word."""
    rows = (
        map(tokeniser.normalise, line.split(":"))
        for line in listed_lines(language, "corrections.txt")
    )
    return {wrong: right for right, wrongs in rows for wrong in wrongs.split()}


def mark_misspellings(
    entries: list[Entry],
    listed: Mapping[str, str],
    rules: SpellingRules,
    spaced: Spaced | None = None,
) -> tuple[list[Entry], Corrections]:
    """The list and the patterns give corrections. A lookalike is only marked, for the rankers."""
    words = _Words(entries, Morphology(rules))
    spaced = spaced or {}
    apart = dict(spaced.values())
    found = {
        **{wrong: right for wrong, (right, _) in spaced.items()},
        **dict(words.by_patterns(rules.patterns)),
        **dict(words.with_endings(listed)),
        **listed,
    }
    by_rule = chain(words.by_patterns(rules.orthography), words.by_firm(rules.firm_orthography))
    corrections = {wrong: (found.get(right, right), WIDESPREAD) for wrong, right in by_rule}
    for wrong, right in found.items():
        right = found.get(right, right)
        is_widespread = words.count(wrong) > max(
            _TIMES_AS_COMMON, _WIDESPREAD_SHARE * apart.get(right, words.count(right))
        )
        corrections[wrong] = right, WIDESPREAD if is_widespread else SURE
    # A word may break two rules, and then the first remedy is not yet right.
    corrections = {
        wrong: (corrections.get(right, (right,))[0], probability)
        for wrong, (right, probability) in corrections.items()
    }
    misspelt = {*corrections, *words.lookalikes(rules)} - {
        right for right, _ in corrections.values()
    }
    marked = [
        entry._replace(marks=Mark.MISSPELT.value) if entry.word in misspelt else entry
        for entry in entries
    ]
    return marked, {wrong: fix for wrong, fix in corrections.items() if wrong in misspelt}


class _Words:
    def __init__(self, entries: list[Entry], morphology: Morphology) -> None:
        self._words, self._morphology = [entry.word for entry in entries], morphology
        self._counts = {entry.word: entry.in_corpus for entry in entries}
        self._vouched = {e.word for e in entries if e.marks & (Mark.VALIDATED | Mark.NAME)}
        self._names = {entry.word for entry in entries if entry.marks & Mark.NAME}

    def count(self, word: str) -> int:
        return self._counts.get(word, 0)

    def by_patterns(self, patterns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        for pattern, remedy in patterns.items():
            wrong = re.compile(pattern)
            for word in filter(wrong.search, self._words):
                right = wrong.sub(remedy, word)
                if not self._is_valid(word) and self.count(right) > self.count(word):
                    yield word, right

    def by_firm(self, patterns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Some dictionaries have the wrong forms too, so only a name is spared."""
        for pattern, remedy in patterns.items():
            wrong = re.compile(pattern)
            for word in filter(wrong.search, self._words):
                right = wrong.sub(remedy, word)
                is_in_use = self.count(right) > _SHARE_OF_A_STANDARD * self.count(word)
                if is_in_use and self._is_valid(right) and word not in self._names:
                    yield word, right

    def with_endings(self, listed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Extend each listed correction to the endings that its right word is seen with."""
        for wrong, right in listed.items():
            after = map(
                self._words.__getitem__, range(bisect_left(self._words, right), len(self._words))
            )
            for form in takewhile(lambda word, stem=right: word.startswith(stem), after):  # type: ignore[misc]
                typed = wrong + form.removeprefix(right)
                is_form = all(map(self._morphology.inflects, (right, wrong), (form, typed)))
                is_clear = len(wrong) >= _SHORTEST_WITH_ENDINGS and typed not in self._vouched
                if is_form and is_clear and self.count(form) > self.count(typed) / _TIMES_AS_COMMON:
                    yield typed, form

    def lookalikes(self, rules: SpellingRules) -> Iterator[str]:
        """Words of no dictionary that one easy slip makes of a far commoner word of one."""
        groups = ([cell.replace("0", "") for cell in group.split()] for group in rules.lookalikes)
        slips = [pair for group in groups for pair in permutations(group, 2) if pair[0]]
        accepted = [(re.compile(marked), plain) for marked, plain in rules.variants.items()]
        for right, count in self._counts.items():
            if count < _TIMES_AS_COMMON or not slips or not self._is_valid(right):
                continue
            for meant, typed in slips:
                for index in re.finditer(meant, right) if meant in right else ():
                    word = right[: index.start()] + typed + right[index.end() :]
                    is_rarer = word in self._counts and self.count(word) * _TIMES_AS_COMMON <= count
                    is_variant = any(marked.sub(plain, right) == word for marked, plain in accepted)
                    if (
                        is_rarer
                        and len(word) >= _SHORTEST_LOOKALIKE
                        and not (is_variant or self._is_valid(word))
                    ):
                        yield word

    def _is_valid(self, word: str) -> bool:
        lemmas = (lemma for _, lemma in self._morphology.lemmas(word))
        return word in self._vouched or not self._vouched.isdisjoint(lemmas)
