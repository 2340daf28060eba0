"""A text's language: by its scripts, and for Latin letters by its words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from lafz.bundles.bundle import Bundle
from lafz.languages import SENTENCE_MARKS
from lafz.runtime.detection.english import EnglishWords
from lafz.runtime.detection.latin import LatinDetector, Values
from lafz.slices import Steps, gather, runs_of
from lafz.text.scripts import LATIN, word_script
from lafz.text.tokens import Kind, Token, keys_of

ENGLISH, UNDETERMINED = "en", "und"

_LOAN_WEIGHT = 0.25  # of an English word, beside words of another script
_SURE, _WORDS_TO_BE_SURE = 0.75, 3
_WORDS_A_SLICE = 64
_MOST_JUDGED = 512  # Latin words, from all over a text


class Verdict(NamedTuple):
    scripts: dict[str, float]  # each one's share of the words, the largest first
    latin: dict[str, float]  # each language's chance for the Latin words, the likeliest first
    latin_words: int

    @property
    def script(self) -> str | None:
        return next(iter(self.scripts), None)

    @property
    def sure_latin(self) -> str | None:
        """The Latin words' language, if they are enough to show it."""
        language, chance = next(iter(self.latin.items()), (None, 0))
        return language if chance >= _SURE and self.latin_words >= _WORDS_TO_BE_SURE else None


class Detector:
    def __init__(
        self,
        languages: Mapping[str, str],
        bundle: Bundle | None = None,
        cache_dir: Path | None = None,
    ) -> None:
        """`languages` has each script's. Without `bundle`, Latin letters too have only one."""
        self._languages, self._bundle, self._cache_dir = languages, bundle, cache_dir

    @cached_property
    def latin(self) -> LatinDetector | None:
        return LatinDetector(self._bundle, self._cache_dir) if self._bundle else None

    @cached_property
    def english(self) -> EnglishWords:
        return EnglishWords(self._bundle)

    def knows(self, language: str) -> bool:
        """Whether it can tell this language from others in Latin letters."""
        return self.latin is not None and language in self.latin.languages

    def judge(self, tokens: Sequence[Token]) -> Steps[Verdict]:
        """Links, handles and tags have no say."""
        keys, chances = [token.key for token in tokens if token.kind is Kind.WORD], {}
        shares: dict[str, float] = {LATIN: len(keys)} if keys else {}
        if not all(map(str.isascii, keys)):
            words = yield from _words(tokens)
            keys = [token.key for token, script in words if script == LATIN]
            shares = dict(Counter(map(itemgetter(1), words)))
        if keys and self.latin:
            evidence = self.latin.evidence(keys[:: 1 + len(keys) // _MOST_JUDGED])
            chances = dict(
                zip(self.latin.languages, self.latin.chances(evidence).tolist(), strict=True)
            )
            if len(shares) > 1:
                shares[LATIN] *= 1 - (1 - _LOAN_WEIGHT) * fmean(self._are_english(evidence))
        if len(keys) == 1 and len(shares) > 1:
            shares[LATIN] = _LOAN_WEIGHT
        total = sum(shares.values())
        ranked = sorted(shares, key=lambda script: (-shares[script], script == LATIN))
        scripts = {script: shares[script] / total for script in ranked}
        return Verdict(scripts, _ranked(chances), len(keys))

    def scores(self, verdict: Verdict) -> dict[str, float]:
        """The likeliest first."""
        scores: dict[str, float] = {}
        for script, share in verdict.scripts.items():
            by_script = {self._languages.get(script, UNDETERMINED): 1.0}
            for language, chance in ((script == LATIN and verdict.latin) or by_script).items():
                scores[language] = scores.get(language, 0) + share * chance
        return _ranked(scores) or {UNDETERMINED: 1.0}

    def word_languages(self, tokens: Sequence[Token]) -> Steps[dict[Token, str]]:
        words = yield from _words(tokens)
        found = {token: self._languages.get(script, UNDETERMINED) for token, script in words}
        if not (latin := self.latin):
            return found
        for run in runs_of([token for token, script in words if script == LATIN], _WORDS_A_SLICE):
            evidence = latin.evidence(keys_of(run))
            own = latin.languages[_other_than_english(latin, evidence)]
            for token, is_english in zip(run, self._are_english(evidence), strict=True):
                found[token] = ENGLISH if is_english else own
            yield
        return found

    def foreign(self, tokens: Sequence[Token], language: str) -> Steps[set[Token]]:
        """The tokens of the sentences that are surely in another language of Latin letters.

        A sentence that is too short to show its own takes the whole text's.
        """
        found: set[Token] = set()
        if self.knows(language):
            whole = (yield from self.judge(tokens)).sure_latin or language
            for sentence in _sentences(tokens):
                is_all = len(sentence) == len(tokens)
                own = None if is_all else (yield from self.judge(sentence)).sure_latin
                found.update(() if (own or whole) == language else sentence)
                yield
        return found

    def _are_english(self, evidence: Values) -> list[bool]:
        assert self.latin
        own = _other_than_english(self.latin, evidence)
        return list(self.latin.are_english(evidence, own).tolist())


def _words(tokens: Sequence[Token]) -> Steps[list[tuple[Token, str]]]:
    words = (token for token in tokens if token.kind is Kind.WORD)
    return gather((token, script) for token in words if (script := word_script(token.key)))


def _other_than_english(latin: LatinDetector, evidence: Values) -> int:
    return 1 + int(latin.chances(evidence)[1:].argmax())


def _ranked(chances: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(chances.items(), key=lambda pair: -pair[1]))


def _sentences(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for at, token in enumerate(tokens, 1):
        if token.kind is Kind.LINE_BREAK or token.key in SENTENCE_MARKS or at == len(tokens):
            yield tokens[start:at]
            start = at
