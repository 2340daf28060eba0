"""The detector's models: each script's languages, and the English words among Latin ones."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import IdentifierConfig
from lafz.common.slices import Steps, runs_of, select
from lafz.languages import ENGLISH
from lafz.runtime.detection.english import EnglishWords
from lafz.runtime.detection.identifier import Identifier
from lafz.runtime.detection.latin import LatinDetector
from lafz.runtime.detection.script_languages import ScriptLanguages
from lafz.runtime.storage.indexes import Indexes
from lafz.text.scripts import LATIN, word_script
from lafz.text.tokens import Kind, Token, keys_of

_WORDS_PER_SLICE = 64


class Detector:
    def __init__(self, bundle: Bundle | None = None, cache_dir: Path | None = None) -> None:
        """Without `bundle` it can tell no two languages of a script apart."""
        self._bundle, self._cache_dir = bundle, cache_dir
        has_identifier = bundle and IdentifierConfig.is_in(bundle.manifest)
        self._weights = bundle.config(IdentifierConfig).scripts if bundle and has_identifier else {}
        self._by_script: dict[str, ScriptLanguages] = {}

    @cached_property
    def latin(self) -> LatinDetector | None:
        return LatinDetector(self._bundle, self._cache_dir) if self._bundle else None

    @cached_property
    def english(self) -> EnglishWords:
        return EnglishWords(self._bundle, self._cache_dir)

    def languages_of(self, script: str) -> ScriptLanguages:
        if script not in self._by_script:
            identifier = None
            if self._bundle and (weights := self._weights.get(script)):
                indexes = Indexes(self._bundle, self._cache_dir)
                identifier = Identifier(self._bundle, script, weights, indexes)
            latin = self.latin if script == LATIN else None
            self._by_script[script] = ScriptLanguages(identifier, latin)
        return self._by_script[script]

    def load(self) -> None:
        """Load now what would otherwise wait for the first text of each script."""
        for script in (LATIN, *self._weights):
            self.languages_of(script)
        _ = self.english

    def latin_word_languages(self, tokens: Sequence[Token]) -> Steps[dict[Token, str]]:
        """For each Latin word: English, or the language that it is mixed with."""
        found: dict[Token, str] = {}
        if not (latin := self.latin):
            return found
        words = yield from select(
            tokens, lambda token: token.kind is Kind.WORD and word_script(token.key) == LATIN
        )
        for run in runs_of(words, _WORDS_PER_SLICE):
            evidence = latin.evidence(keys_of(run))
            host = 1 + int(latin.probabilities(evidence)[1:].argmax())
            for token, is_english in zip(run, latin.are_english(evidence, host), strict=True):
                found[token] = ENGLISH if is_english else latin.languages[host]
            yield
        return found
