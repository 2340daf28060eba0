"""Correct errors whose right side is a top word: by the VL's cosine, and by phonetic rules."""

import random
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from benchmarks.accuracy.material import Material
from lafz.bundles.manifest import Scores
from lafz.engine.model import Model
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.ranking.word_ranker import WordRanker
from lafz.text.scripts import is_word_in
from lafz_training.data.errors.spelling_pairs import Pair

Correct = Callable[[str], str]

_GENERATED = 2000


def score(model: Model, material: Material) -> dict[str, Scores]:
    """Return the percentage of each corrector's first answers that are right."""
    ranker, normalise = WordRanker(model.components), material.tokeniser.normalise
    words = [
        key for key in model.components.vocabulary.top_words if is_word_in(key, material.script)
    ]
    rng, top = random.Random(0), set(words)
    errors = {
        "Generated": [
            Pair(material.misspeller.misspell(word, rng), word)
            for word in rng.choices(words, k=_GENERATED)
        ],
        "Real": [Pair(normalise(w), right) for w, right in material.misspellings() if right in top],
    }
    correctors: dict[str, Correct] = {
        "VL cosine": lambda typed: ranker.candidates.nearest(typed, NO_KNOWN_WORDS, 1).keys[0],
        "Phonetic rules": phonetic_corrector(words, ranker.phonetic_encoder),
    }
    return {
        name: {
            kind: 100 * float(np.mean([correct(wrong) == right for wrong, right in pairs]))
            for kind, pairs in errors.items()
        }
        | {"Real errors": len(errors["Real"])}
        for name, correct in correctors.items()
    }


def phonetic_corrector(words: Sequence[str], encoder: PhoneticEncoder) -> Correct:
    """The nearest sound code wins, then the fewest edits, then the earliest of `words`."""
    codes = encoder(words)

    def correct(typed: str) -> str:
        sounds = cdist(encoder([typed]), codes, scorer=OSA.distance)[0]
        edits = cdist([typed], words, scorer=OSA.distance)[0]
        return words[int(np.lexsort((edits, sounds, edits == 0))[0])]

    return correct
