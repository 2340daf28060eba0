"""Adjust a suspect's probabilities by what the rankers do not see: rules, and the whole text."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.suspects import AS_TYPED, FIRST_CANDIDATE, Candidates, Suspect, Suspicion
from lafz.jobs.spelling.variants import Style
from lafz.text.tokens import Keys

# A variant below this share of the likeliest one is too rare to offer.
_MIN_SHARE_OF_A_VARIANT = 0.02
_SELDOM = 0.07  # a spelling is seldom used if its count is below this share of the usual spelling's


class Adjuster:
    """Adjusts the suspects of one text."""

    def __init__(self, rules: Rules, lexicon: Lexicon, keys: Keys, is_one_word: bool) -> None:
        self._rules, self._lexicon, self._is_one_word = rules, lexicon, is_one_word
        self._keys, self._uses = keys, Counter(keys)

    @cached_property
    def _style(self) -> Style:
        return self._rules.variants.style(self._keys)

    def merged(self, suspect: Suspect) -> Suspect:
        """Merge each word's variants into one candidate.

        Variants of the typed word count as correct.
        """
        (typed, keys, similarities), probabilities = suspect.candidates, [*suspect.probabilities]
        typed_plain, *plains = self._rules.variants.plain([typed, *keys])
        may_vary, count = not self._rules.is_misspelt(typed), self._lexicon.count
        if self._is_one_word:  # a spelling that hardly anyone uses is what the caller asks about
            usual = (
                count(key) for key, plain in zip(keys, plains, strict=True) if plain == typed_plain
            )
            may_vary &= count(typed) > _SELDOM * max(usual, default=0)
        stem = self._rules.analyse(typed).stem if suspect.suspicion is Suspicion.RARE_WORD else ""
        groups: dict[str, list[int]] = {}
        for index, (key, plain) in enumerate(zip(keys, plains, strict=True)):
            if (
                may_vary
                if plain == typed_plain
                else stem and self._rules.morphology.inflects(stem, key)
            ):
                probabilities[AS_TYPED] += probabilities[FIRST_CANDIDATE + index]
            else:
                groups.setdefault(plain, []).append(index)
        if len(groups) == len(keys):
            return suspect
        offered = probabilities[FIRST_CANDIDATE:]
        kept = [self._in_style(group, suspect.candidates, offered) for group in groups.values()]
        sums = [sum(offered[index] for index in group) for group in groups.values()]
        candidates = Candidates(typed, [keys[i] for i in kept], [similarities[i] for i in kept])
        return suspect._replace(
            candidates=candidates, probabilities=probabilities[:FIRST_CANDIDATE] + sums
        )

    def given_repeats(self, suspect: Suspect) -> Suspect:
        """Trust a word more if the text repeats it, since a name recurs and a typo seldom does.

        This does not apply to a known misspelling, or if the text also has the right spelling.
        """
        typed, keys, _ = suspect.candidates
        if suspect.suspicion is not Suspicion.RARE_WORD or (uses := self._uses[typed]) < 2:
            return suspect
        if not keys or self._rules.is_misspelt(typed):
            return suspect
        if suspect.best_candidate in self._uses:
            return suspect
        return shifted(suspect, -math.log(uses))

    def _in_style(
        self, group: list[int], candidates: Candidates, probabilities: Sequence[float]
    ) -> int:
        if len(group) == 1:
            return group[0]
        least = _MIN_SHARE_OF_A_VARIANT * max(map(probabilities.__getitem__, group))
        fit = self._rules.variants.fit
        typed, keys, _ = candidates
        usual = (index for index in group if probabilities[index] >= least)
        return max(
            usual, key=lambda index: (fit(keys[index], self._style, typed), probabilities[index])
        )


def shifted(suspect: Suspect, log_odds: float) -> Suspect:
    """Return the suspect with `log_odds` added to the log-odds that it is wrong."""
    odds = [*suspect.probabilities]
    odds[AS_TYPED] *= math.exp(-log_odds)
    total = sum(odds)
    return suspect._replace(probabilities=[one / total for one in odds])
