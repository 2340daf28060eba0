"""Generate phonetic and keyboard spelling errors."""

import random

from lafz.text.edits import WORD_EDGE, EditRules
from lafz.text.tokeniser import Tokeniser
from lafz_training.data.errors.spelling_pairs import LONGEST_RULE
from lafz_training.data.errors.typing_errors import key_neighbours, sound_rules

_SECOND_ERROR_PROBABILITY_PER_LETTER = 0.04
_ATTEMPTS = 10


class Misspeller:
    """Generates typos. In a script that has no tables, it drops, doubles and swaps letters."""

    def __init__(self, script: str, tokeniser: Tokeniser, learned: EditRules | None = None) -> None:
        self._sounds = sound_rules(script)
        self._neighbours = key_neighbours(script)
        self._learned, self._normalise = learned or {}, tokeniser.normalise

    def misspell(self, word: str, rng: random.Random) -> str:
        """`word` with one error or, more often as it gets longer, two."""
        for _ in range(_ATTEMPTS):
            typed = self._any_error(word, rng)
            if len(word) > 3 and rng.random() < _SECOND_ERROR_PROBABILITY_PER_LETTER * len(word):
                typed = self._any_error(typed or word, rng)
            if (typed := self._normalise(typed)) not in ("", word):
                return typed
        return word + word[-1]

    def phonetic_error(self, word: str, rng: random.Random) -> str:
        return _apply_one(self._sounds, word, rng)

    def keyboard_error(self, word: str, rng: random.Random) -> str:
        index = rng.randrange(len(word))
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        neighbour = rng.choice(self._neighbours.get(letter, [letter]))
        slips = (
            neighbour + tail,
            letter + neighbour + tail,
            tail,
            tail[:1] + letter + tail[1:],
            letter * 2 + tail,
        )
        return head + rng.choices(slips, (3, 1, 3, 2, 1))[0]

    def _any_error(self, word: str, rng: random.Random) -> str:
        if self._learned and rng.random() < 0.5:
            return _apply_one(self._learned, word, rng)
        error = self.phonetic_error if rng.random() < 0.6 else self.keyboard_error
        return error(word, rng)


def _apply_one(rules: EditRules, word: str, rng: random.Random) -> str:
    framed = WORD_EDGE + word + WORD_EDGE
    positions = [
        (start, end, outcomes)
        for start in range(len(framed))
        for end in range(start + 1, min(start + LONGEST_RULE, len(framed)) + 1)
        if (outcomes := rules.get(framed[start:end]))
    ]
    if not positions:
        return word
    start, end, outcomes = rng.choices(positions, [sum(index[2].values()) for index in positions])[
        0
    ]
    typed = rng.choices(list(outcomes), list(outcomes.values()))[0]
    return (framed[:start] + typed + framed[end:]).strip(WORD_EDGE)
