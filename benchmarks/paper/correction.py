"""Correct errors whose right side is a top word: by the VL's cosine, and by phonetic rules."""

import random
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from benchmarks.accuracy.material import Material
from lafz.bundles.manifest import Scores
from lafz.jobs.model import Model
from lafz.jobs.spelling.candidates import KnownWords
from lafz.jobs.spelling.outlines import Outliner
from lafz.text.forms import normalise
from lafz.text.scripts import is_word_in
from lafz_training.data.spelling_pairs import Pair

Correct = Callable[[str], str]

_GENERATED = 2000


def score(model: Model, material: Material) -> dict[str, Scores]:
    """Each corrector's first answers that are right, as percentages."""
    assert model.manifest.spelling
    finder = model.parts.doubt_finder(model.manifest.spelling)
    words = [key for key in model.parts.network.top_words if is_word_in(key, material.script)]
    rng, top, nothing_known = random.Random(0), set(words), KnownWords({}, finder.outliner)
    errors = {
        "Generated": [
            Pair(material.misspeller.misspell(word, rng), word)
            for word in rng.choices(words, k=_GENERATED)
        ],
        "Real": [Pair(normalise(w), right) for w, right in material.misspellings() if right in top],
    }
    correctors: dict[str, Correct] = {
        "VL cosine": lambda typed: finder.candidates.nearest(typed, nothing_known, 1).keys[0],
        "Phonetic rules": phonetic_corrector(words, finder.outliner),
    }
    return {
        name: {
            kind: 100 * float(np.mean([correct(wrong) == right for wrong, right in pairs]))
            for kind, pairs in errors.items()
        }
        | {"Real errors": len(errors["Real"])}
        for name, correct in correctors.items()
    }


def phonetic_corrector(words: Sequence[str], outliner: Outliner) -> Correct:
    """The nearest sound code wins, then the fewest edits, then the earliest of `words`."""
    codes = outliner(words)

    def correct(typed: str) -> str:
        sounds = cdist(outliner([typed]), codes, scorer=OSA.distance)[0]
        edits = cdist([typed], words, scorer=OSA.distance)[0]
        return words[int(np.lexsort((edits, sounds, edits == 0))[0])]

    return correct
