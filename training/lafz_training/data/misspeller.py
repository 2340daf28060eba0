"""Generate phonetic and keyboard spelling errors."""

import itertools
import random
import tomllib
from collections import defaultdict
from pathlib import Path

from lafz.text.edits import WORD_EDGE, EditRules
from lafz.text.forms import normalise
from lafz_training.data.spelling_pairs import LONGEST_RULE

_SCRIPTS = tomllib.loads(Path(__file__).with_name("typing_errors.toml").read_text("utf-8"))
_SECOND_ERROR_CHANCE_A_LETTER = 0.04
_ATTEMPTS = 10


class Misspeller:
    """A script that has no tables still gets dropped, doubled and swapped letters."""

    def __init__(self, script: str, learned: EditRules | None = None) -> None:
        tables = _SCRIPTS.get(script, {})
        self._sounds = _sound_rules(tables.get("sounds", []))
        self._neighbours = _key_neighbours(tables.get("keyboard", []))
        self._learned = learned or {}

    def misspell(self, word: str, rng: random.Random) -> str:
        """`word` with one error or, more often as it gets longer, two."""
        for _ in range(_ATTEMPTS):
            typed = self._any_error(word, rng)
            if len(word) > 3 and rng.random() < _SECOND_ERROR_CHANCE_A_LETTER * len(word):
                typed = self._any_error(typed or word, rng)
            if (typed := normalise(typed)) not in ("", word):
                return typed
        return word + word[-1]

    def phonetic_error(self, word: str, rng: random.Random) -> str:
        return _apply_one(self._sounds, word, rng)

    def keyboard_error(self, word: str, rng: random.Random) -> str:
        at = rng.randrange(len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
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
    places = [
        (start, end, outcomes)
        for start in range(len(framed))
        for end in range(start + 1, min(start + LONGEST_RULE, len(framed)) + 1)
        if (outcomes := rules.get(framed[start:end]))
    ]
    if not places:
        return word
    start, end, outcomes = rng.choices(places, [sum(place[2].values()) for place in places])[0]
    typed = rng.choices(list(outcomes), list(outcomes.values()))[0]
    return (framed[:start] + typed + framed[end:]).strip(WORD_EDGE)


def _spellings(row: str) -> list[str]:
    return [normalise(cell).replace("_", WORD_EDGE).replace("0", "") for cell in row.split()]


def _sound_rules(groups: list[str]) -> EditRules:
    rules: EditRules = {}
    for group in groups:
        for meant, typed in itertools.permutations(_spellings(group), 2):
            rules.setdefault(meant, {})[typed] = 1.0
    return rules


def _key_neighbours(levels: list[list[str]]) -> dict[str, list[str]]:
    """For each key, those beside, above and below it, and itself with shift wrongly held."""
    keys = {
        (level, row, column): key
        for level, rows in enumerate(levels)
        for row, cells in enumerate(rows)
        for column, key in enumerate(_spellings(cells))
        if key
    }
    neighbours = defaultdict(list)
    for (level, row, column), key in keys.items():
        # Each row sits half a key to the right of the row above.
        steps = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))
        near = [(level, row + down, column + right) for down, right in steps]
        for place in [*near, (1 - level, row, column)]:
            if place in keys:
                neighbours[key].append(keys[place])
    return dict(neighbours)
