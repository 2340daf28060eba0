"""Apply to a suspect's chances what the rankers do not see: the rules, and the whole text."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon
from lafz.common.arrays import log_softmax
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.suspects import AS_TYPED, FIRST_CANDIDATE, Candidates, Suspect, Suspicion
from lafz.text.tokens import Keys

_LEAST_SHARE_OF_A_VARIANT = 0.02  # of the likeliest one's chance; a rarer one suits no style
_SELDOM = 0.07  # of the usual spelling's count
_NO_CHANCE = 1e-300


class Adjuster:
    """For one text."""

    def __init__(self, rules: Rules, lexicon: Lexicon, keys: Keys, is_one_word: bool) -> None:
        self._rules, self._lexicon, self._is_one_word = rules, lexicon, is_one_word
        self._uses, self._style = Counter(keys), rules.variants.style(keys)

    def merged(self, suspect: Suspect) -> Suspect:
        """Each word's variants become one candidate. The typed word's own speak for it."""
        (typed, keys, similarities), chances = suspect.candidates, np.exp(suspect.log_chances)
        own, *plains = self._rules.variants.plain([typed, *keys])
        may_vary, count = not self._rules.is_misspelt(typed), self._lexicon.count
        if self._is_one_word:  # a spelling that hardly anyone uses is what the caller asks about
            usual = (count(key) for key, plain in zip(keys, plains, strict=True) if plain == own)
            may_vary &= count(typed) > _SELDOM * max(usual, default=0)
        stem = self._rules.analyse(typed).stem if suspect.suspicion is Suspicion.RARE_WORD else ""
        groups: dict[str, list[int]] = {}
        for at, (key, plain) in enumerate(zip(keys, plains, strict=True)):
            if may_vary if plain == own else stem and self._rules.morphology.inflects(stem, key):
                chances[AS_TYPED] += chances[FIRST_CANDIDATE + at]
            else:
                groups.setdefault(plain, []).append(at)
        if len(groups) == len(keys):
            return suspect
        offered = chances[FIRST_CANDIDATE:]
        kept = [self._in_style(group, suspect.candidates, offered) for group in groups.values()]
        sums = [sum(offered[at] for at in group) for group in groups.values()]
        return suspect._replace(
            candidates=Candidates(typed, [keys[at] for at in kept], similarities[kept]),
            log_chances=np.log(np.maximum([*chances[:FIRST_CANDIDATE], *sums], _NO_CHANCE)),
        )

    def given_repeats(self, suspect: Suspect) -> Suspect:
        """A slip seldom comes twice, but a name does. A word that the text also has right, or that
        is known to be misspelt, is another matter."""
        typed, keys, _ = suspect.candidates
        if suspect.suspicion is not Suspicion.RARE_WORD or (uses := self._uses[typed]) < 2:
            return suspect
        if not keys or self._rules.is_misspelt(typed):
            return suspect
        if suspect.best_candidate in self._uses:
            return suspect
        return shifted(suspect, -math.log(uses))

    def _in_style(
        self, group: list[int], candidates: Candidates, chances: NDArray[np.float64]
    ) -> int:
        if len(group) == 1:
            return group[0]
        least, fit = _LEAST_SHARE_OF_A_VARIANT * chances[group].max(), self._rules.variants.fit
        typed, keys, _ = candidates
        usual = (at for at in group if chances[at] >= least)
        return max(usual, key=lambda at: (fit(keys[at], self._style, typed), chances[at]))


def shifted(suspect: Suspect, log_odds: float) -> Suspect:
    """With so much added to the log-odds that it is wrong."""
    log_chances = suspect.log_chances.copy()
    log_chances[AS_TYPED] -= log_odds
    return suspect._replace(log_chances=log_softmax(log_chances))
