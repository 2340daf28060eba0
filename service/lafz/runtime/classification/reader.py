"""A text as the tokens that a classifier reads, whatever script or disguise its words have."""

from lafz.bundles.components import TransliterationConfig
from lafz.bundles.lexicon import read_offensive_words
from lafz.common.slices import Steps, gather
from lafz.languages import ENGLISH
from lafz.runtime.classification.disguises import Disguises, may_be_disguised
from lafz.runtime.components import Components
from lafz.text.tags_and_emoji import with_tags_split
from lafz.text.tokens import Kind, Token

_TOKENS_PER_SLICE = 128


class Reader:
    def __init__(self, components: Components) -> None:
        self._components, self._is_offensive = components, components.withheld.is_offensive
        self._can_transliterate = TransliterationConfig.is_in(components.manifest)
        self._disguises = Disguises(
            components.tokeniser.normalise,
            components.text_encoder.count,
            self._is_offensive,
            read_offensive_words(components.bundle),
        )

    def __call__(self, text: str) -> Steps[list[Token]]:
        tokens = yield from self._components.tokens(text)
        if "#" in text:
            tokens = yield from gather(
                with_tags_split(text, tokens, self._components.tokeniser.normalise)
            )
        if may_be_disguised(text):
            tokens = yield from gather(self._disguises(text, tokens), _TOKENS_PER_SLICE)
        return (yield from self._in_script(text, tokens)) if self._can_transliterate else tokens

    def _in_script(self, text: str, tokens: list[Token]) -> Steps[list[Token]]:
        """Transliterate Latin words into the model's script.

        English obscenities stay as they are, and so do all English words in a text that is mostly
        in the script.
        """
        if not (latin := [t for t in tokens if t.key.isascii() and t.kind is Kind.WORD]):
            return tokens
        words = [token for token in tokens if token.kind is Kind.WORD]
        languages = yield from self._components.detector.latin_word_languages(latin)
        is_romanised = 2 * len(latin) > len(words)
        kept = {
            token
            for token in latin
            if self._is_offensive(token.key)
            or (languages.get(token) == ENGLISH and not is_romanised)
        }
        if len(kept) == len(latin):
            return tokens
        kept.update(token for token in words if not token.key.isascii())
        converted = yield from self._components.converter.to_native(text, tokens, kept)
        by_start, read, done = {one.start: one for one in converted}, [], 0
        for token in tokens:
            if one := by_start.get(token.start):
                keys, done = one.spellings.keys[0].split(), one.end
                read += [Token(Kind.WORD, key, one.start, one.end) for key in keys]
            elif token.start >= done:
                read.append(token)
        return read
