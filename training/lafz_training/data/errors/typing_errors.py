"""A language's tables of typing errors, in the forms that training uses."""

import itertools
import unicodedata
from collections import defaultdict

from lafz.languages import typing_errors
from lafz.text.edits import WORD_EDGE, EditRules


def sound_rules(script: str) -> EditRules:
    rules: EditRules = {}
    for group in typing_errors(script).sounds:
        for meant, typed in itertools.permutations(_spellings(group), 2):
            rules.setdefault(meant, {})[typed] = 1.0
    return rules


def key_neighbours(script: str) -> dict[str, list[str]]:
    """Return the keys around each key, and the same key with shift wrongly held."""
    keys = {
        (level, row, column): key
        for level, rows in enumerate(typing_errors(script).keyboard)
        for row, cells in enumerate(rows)
        for column, key in enumerate(_spellings(cells))
        if key
    }
    neighbours = defaultdict(list)
    for (level, row, column), key in keys.items():
        # Each row sits half a key to the right of the row above.
        steps = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))
        near = [(level, row + down, column + right) for down, right in steps]
        for index in [*near, (1 - level, row, column)]:
            if index in keys:
                neighbours[key].append(keys[index])
    return dict(neighbours)


def phonetic_sounds(script: str, alphabet: str) -> dict[str, str]:
    """Return each letter's sound in a phonetic key. Marks are left out in any script."""
    sounds = {letter: "" for letter in alphabet if unicodedata.category(letter).startswith("M")}
    for group in typing_errors(script).phonetic_groups:
        stand_in, *others = _spellings(group)
        sounds.update(dict.fromkeys(others, stand_in))
    return sounds


def _spellings(row: str) -> list[str]:
    cells = unicodedata.normalize("NFKC", row).split()
    return [cell.replace("_", WORD_EDGE).replace("0", "") for cell in cells]
