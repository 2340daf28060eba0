"""Choose a corpus's script, alphabet and top words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lafz.text.alphabet import Alphabet
from lafz.text.scripts import letters_by_script
from lafz.text.tokens import CLASS_KEYS, UNKNOWN_ID
from lafz_training.data.files import DataError
from lafz_training.recipe import VocabularyRecipe

_LARGEST_ALPHABET = 200
_KEYS_THAT_SHOW_SCRIPT = 5000


@dataclass(frozen=True)
class Vocabulary:
    script: str
    alphabet: Alphabet
    top_words: list[str]  # the class keys, then words and signs by falling frequency
    coverage: float  # share of the corpus's words, signs and numbers aside, that are top words

    def word_ids(self, keys: Sequence[str]) -> NDArray[np.int32]:
        return np.array([self._ids.get(key, UNKNOWN_ID) for key in keys], np.int32)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {key: i for i, key in enumerate(self.top_words)}


def corpus_script(counts: Counter[str]) -> str:
    """The script of most letters of the commonest keys."""
    common = [key for key, _ in counts.most_common(_KEYS_THAT_SHOW_SCRIPT) if key not in CLASS_KEYS]
    if not (scripts := letters_by_script("".join(common))):
        raise DataError("The corpus holds no words.")
    return scripts.most_common(1)[0][0]


def build_vocabulary(counts: Counter[str], recipe: VocabularyRecipe) -> Vocabulary:
    ranked = [key for key, _ in counts.most_common() if key not in CLASS_KEYS]
    total = sum(counts[key] for key in ranked if key[0].isalpha())
    if not total:
        raise DataError("The corpus holds no words.")
    top_words, covered = list(CLASS_KEYS), 0
    for key in ranked:
        if covered >= recipe.coverage * total and len(top_words) >= recipe.min_top_words:
            break
        top_words.append(key)
        covered += counts[key] * key[0].isalpha()

    characters = Counter("".join(ranked))
    for key in top_words[len(CLASS_KEYS) :]:
        characters.update(dict.fromkeys(key, counts[key]))
    alphabet = "".join(sorted(c for c, _ in characters.most_common(_LARGEST_ALPHABET)))
    scripts = letters_by_script("".join(top_words[len(CLASS_KEYS) :]))
    script = scripts.most_common(1)[0][0]
    return Vocabulary(script, Alphabet(alphabet, recipe.word_width), top_words, covered / total)
