"""Decide whether a correction may be applied without asking the writer.

A fix is safe when the typed form is no word, and one correction is clearly the best. A swap of one
real word for another, a join of two real words and a change of style are only suggested.
"""

import re
from collections.abc import Mapping, Sequence

from lafz.bundles.lexicon import Lexicon, Mark
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.suspects import Suspect, Suspicion

_NEARLY_CERTAIN = 0.85  # the probability that a fix needs where it has less other support
_ERRORS_OF_A_CARELESS_TEXT, _LESS_IF_CARELESS = 0.1, 0.1  # for each word; of probability
_IN_A_WORD_LIST = Mark.LISTED | Mark.VALIDATED | Mark.NAME | Mark.ENGLISH
_STRAY_SIGHTINGS = 2  # a corpus has nearly any slip this often
_SHARE_OF_A_SLIP = 0.01  # of the right word's count; a commoner form may be a word of its own
_SHARE_OF_A_STYLE = 0.02  # of the right word's count
_COMMON, _WELL_KNOWN = 20, 500  # sightings
_SHORTEST_WORD, _SHORTEST_CLEAR_WORD, _SHORTEST_TO_SPLIT = 3, 4, 5

_Patterns = list[tuple[re.Pattern[str], str]]


class SafeFixes:
    def __init__(
        self,
        rules: Rules,
        lexicon: Lexicon,
        encoder: PhoneticEncoder,
        apply_above: float,
    ) -> None:
        stored = rules.stored
        self._rules, self._lexicon, self._encoder = rules, lexicon, encoder
        self._apply_above, self._unjoined = apply_above, stored.unjoined_letters
        self._accepted = frozenset(stored.accepted)
        self._older = _compiled(stored.older_spellings)
        self._older_if_common = _compiled(stored.older_spellings_if_common)

    def is_style(self, typed: str, right: str) -> bool:
        """Whether the typed word is an older or regional spelling of the other."""
        if typed in self._accepted or _is_older(self._older, typed, right):
            return True
        is_common = self._lexicon.count(typed) > _SHARE_OF_A_STYLE * self._lexicon.count(right)
        return is_common and _is_older(self._older_if_common, typed, right)

    def is_careless(self, suspects: Sequence[Suspect], word_count: int) -> bool:
        """Whether a text has so many errors that a new word in it is likelier to be one more."""
        return len(suspects) >= max(2, _ERRORS_OF_A_CARELESS_TEXT * word_count)

    def is_safe(self, suspect: Suspect, may_be_a_name: bool, is_careless: bool) -> bool:
        """Of its best candidate."""
        probability = suspect.best_probability
        typed, count = suspect.candidates.typed, self._lexicon.count
        is_careless &= not typed.isascii()  # in Roman letters, odd spellings are no sign of haste
        if probability <= self._apply_above - is_careless * _LESS_IF_CARELESS:
            return False
        right = suspect.best_candidate
        if suspect.suspicion is Suspicion.REAL_WORD or self.is_style(typed, right):
            return False
        if suspect.suspicion is Suspicion.SPLIT:
            return count(right) >= _COMMON and any(
                self._is_no_word(w, right) for w in typed.split()
            )
        if " " in right:
            return probability > _NEARLY_CERTAIN and self._is_a_hidden_space(typed, right)
        if suspect.suspicion is Suspicion.LISTED:
            return count(right) > count(typed)
        if may_be_a_name and (count(typed) or count(right) < _WELL_KNOWN):
            return False
        return self._is_no_word(typed, right) and self._is_clear(typed, right, probability)

    def _is_no_word(self, typed: str, right: str) -> bool:
        if self._rules.is_misspelt(typed):
            return True
        most = max(_STRAY_SIGHTINGS, _SHARE_OF_A_SLIP * self._lexicon.count(right))
        return not self._lexicon.has(typed, _IN_A_WORD_LIST) and self._lexicon.count(typed) <= most

    def _is_clear(self, typed: str, right: str, probability: float) -> bool:
        """A new word may be a name, a term or a rare form. A typo mostly sounds like its word."""
        sounds_alike = len(set(self._encoder([typed, right]))) == 1
        if len(typed) < _SHORTEST_WORD or (right.startswith(typed) and not sounds_alike):
            return False  # an initial or an abbreviation
        doubts = (
            not sounds_alike,
            len(typed) < _SHORTEST_CLEAR_WORD,
            self._rules.analyse(typed).is_regular,
        )
        return sum(doubts) <= (probability > _NEARLY_CERTAIN)

    def _is_a_hidden_space(self, typed: str, right: str) -> bool:
        """Two words in one may be a compound, unless the script does not show the missing space."""
        first, last = right.split(" ", 1)
        return (
            first[-1] in self._unjoined
            and len(typed) >= _SHORTEST_TO_SPLIT
            and self._rules.is_misspelt(typed)
            and min(map(self._lexicon.count, (first, last))) >= _COMMON
        )


def _compiled(patterns: Mapping[str, str]) -> _Patterns:
    return [(re.compile(older), newer) for older, newer in patterns.items()]


def _is_older(patterns: _Patterns, typed: str, right: str) -> bool:
    return any(
        older.sub(newer, typed) == older.sub(newer, right)
        and len(older.findall(typed)) > len(older.findall(right))
        for older, newer in patterns
    )
