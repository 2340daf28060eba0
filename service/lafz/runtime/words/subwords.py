"""The words of a model that reads words as subword pieces."""

from collections.abc import Sequence
from typing import Any

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import TOKENIZER, SubwordsConfig
from lafz.bundles.lexicon import read_whole_words
from lafz.text.pieces import Controls, Pieces, window_inputs
from lafz.text.tokens import Keys

_SAMPLE_WORDS = 16


class Subwords:
    def __init__(self, bundle: Bundle) -> None:
        config = bundle.config(SubwordsConfig)
        self.window = config.window
        self.pieces = Pieces(bundle.text(TOKENIZER), Controls(*config.controls))
        self.whole_words, counts, self.whole_word_ids = read_whole_words(bundle)
        self._counts: dict[str, int] = dict(zip(self.whole_words, counts.tolist(), strict=True))

    def count(self, key: str) -> int:
        return self._counts.get(key, 0)

    def classifier_inputs(self, rows: Sequence[Keys]) -> tuple[dict[str, Any], Sequence[bool]]:
        windows, cut = zip(*(self.pieces.windows(keys, self.window) for keys in rows), strict=True)
        return window_inputs(windows), cut

    def sample_text(self) -> str:
        return " ".join(self.whole_words[:_SAMPLE_WORDS])
