"""Convert texts, keeping all that is not a word of the source script."""

from collections.abc import Sequence
from functools import lru_cache

from lafz.common.slices import Steps, gather
from lafz.jobs.job import Slices
from lafz.jobs.transliteration.schema import (
    Spelling,
    TransliteratedWord,
    TransliterateRequest,
)
from lafz.languages import ENGLISH
from lafz.runtime.components import Components
from lafz.runtime.transliteration.affixes import Converted
from lafz.text.tokens import Token

_MIN_SCORE = 1e-4  # a later spelling with a lower score is not offered
_WORDS_PER_SLICE, _CACHED_WORDS = 128, 2**12


class Transliterator:
    def __init__(self, components: Components) -> None:
        self._components, self._converter = components, components.converter
        self._lexicon = components.vocabulary.lexicon
        self._shown = lru_cache(_CACHED_WORDS)(self._display)
        self._is_offensive = lru_cache(_CACHED_WORDS)(components.withheld.has_offensive)

    def __call__(
        self, requests: Sequence[TransliterateRequest]
    ) -> Slices[list[TransliteratedWord]]:
        for index, request in enumerate(requests):
            yield {index: (yield from self._convert(request))}

    def _convert(self, request: TransliterateRequest) -> Steps[list[TransliteratedWord]]:
        text, converter = request.text, self._converter
        tokens = yield from converter.tokens(text)
        kept = yield from self._kept(request, tokens)
        found = yield from (
            converter.to_roman(tokens, kept)
            if request.is_to_roman
            else converter.to_native(text, tokens, kept)
        )
        return (yield from gather((self._word(request, one) for one in found), _WORDS_PER_SLICE))

    def _kept(self, request: TransliterateRequest, tokens: Sequence[Token]) -> Steps[set[Token]]:
        listed = yield from self._converter.tokens("\n".join(request.known_words))
        known = {token.key for token in listed}
        kept = {token for token in tokens if token.key in known}
        if request.keep_english:
            languages = yield from self._components.detector.latin_word_languages(tokens)
            kept |= {token for token, language in languages.items() if language == ENGLISH}
        return kept

    def _word(self, request: TransliterateRequest, converted: Converted) -> TransliteratedWord:
        """Build a word's answer.

        The first spelling is always given; only later ones may be withheld.
        """
        start, end, (keys, probabilities, _) = converted
        suggestions: list[Spelling] = []
        for key, score in zip(keys, probabilities, strict=True):
            if suggestions and (score <= _MIN_SCORE or len(suggestions) == request.top_k):
                break
            if not suggestions or request.allow_offensive or not self._is_offensive(key):
                suggestions.append(Spelling(self._shown(key), score))
        return TransliteratedWord(request.text[start:end], start, end, suggestions)

    def _display(self, key: str) -> str:
        display = self._lexicon.display
        return " ".join(map(display, key.split(" "))) if " " in key else display(key)
