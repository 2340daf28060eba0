"""Choose the words to offer, from those that are likely."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lafz.jobs.next_word.readings import Reading
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.predictions import Prediction
from lafz.languages import spelling_rules
from lafz.runtime.components import Components
from lafz.text.forms import match_capitals
from lafz.text.tokens import Keys
from lafz.text.withheld import Standing, follows_any

_MOST_OF_A_WORD = 0.6
_CACHED_WORDS = 2**12


class _Facts(NamedTuple):
    standing: Standing
    ill_matches: tuple[re.Pattern[str], ...]
    plain: str  # the one spelling that its variants share
    display: str


class Strip:
    def __init__(self, components: Components) -> None:
        self._withheld, self._lexicon = components.withheld, components.vocabulary.lexicon
        rules = spelling_rules(components.manifest.language)
        self._variants = [(re.compile(marked), plain) for marked, plain in rules.variants.items()]
        self._usual = {w: group.split()[0] for group in rules.same_words for w in group.split()}
        self._facts = lru_cache(_CACHED_WORDS)(self._find_facts)

    def __call__(
        self,
        request: PredictNextRequest,
        before: Keys,
        reading: Reading,
        likely: Iterable[tuple[str, float]],
    ) -> list[Prediction]:
        """Choose the words to show. `likely` has keys and their probabilities, best first."""
        return list(islice(self._offers(request, before, reading, likely), request.top_k))

    def _offers(
        self,
        request: PredictNextRequest,
        before: Keys,
        reading: Reading,
        likely: Iterable[tuple[str, float]],
    ) -> Iterator[Prediction]:
        prefix, shown = request.prefix.strip(), set()
        for key, probability in likely:
            other, (standing, ill_matches, plain, display) = (
                reading.others.get(key),
                self._facts(key),
            )
            # Roman letters cannot show which spelling the writer wants, so each may be picked.
            if plain in shown and key not in reading.spellings:
                continue
            if other and other.is_own:
                yield Prediction(other.form, probability)
            elif standing is Standing.DEBRIS or (
                ill_matches and not request.allow_offensive and follows_any(before, ill_matches)
            ):
                continue
            elif (
                standing is Standing.ORDINARY
                or request.allow_offensive
                or (standing is Standing.SENSITIVE and _is_mostly_typed(key, reading.typed))
            ):
                yield Prediction(
                    match_capitals(other.form if other else display, prefix), probability
                )
            else:
                continue
            shown.add(plain)

    def _find_facts(self, key: str) -> _Facts:
        plain = key
        for marked, replacement in self._variants:
            plain = marked.sub(replacement, plain)
        withholding = self._withheld.standing(key), self._withheld.ill_matches(key)
        return _Facts(*withholding, self._usual.get(plain, plain), self._lexicon.display(key))


def _is_mostly_typed(key: str, typed: Keys) -> bool:
    return any(key.startswith(one) and len(one) > _MOST_OF_A_WORD * len(key) for one in typed)
