"""The tables of typing_errors.toml. A script that it lacks gets empty ones."""

import itertools
import tomllib
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

from lafz.text.edits import WORD_EDGE, EditRules
from lafz.text.forms import normalise

_SCRIPTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def sound_rules(script: str) -> EditRules:
    rules: EditRules = {}
    for group in _table(script, "sounds"):
        for meant, typed in itertools.permutations(_spellings(group), 2):
            rules.setdefault(meant, {})[typed] = 1.0
    return rules


def key_neighbours(script: str) -> dict[str, list[str]]:
    """For each key, those beside, above and below it, and itself with shift wrongly held."""
    keys = {
        (level, row, column): key
        for level, rows in enumerate(_table(script, "keyboard"))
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


def outline_sounds(script: str, alphabet: str) -> dict[str, str]:
    """Each letter's stand-in in a word's outline. In any script, marks are left out."""
    sounds = {letter: "" for letter in alphabet if unicodedata.category(letter).startswith("M")}
    for group in _table(script, "outline"):
        stand_in, *others = _spellings(group)
        sounds.update(dict.fromkeys(others, stand_in))
    return sounds


def _table(script: str, name: str) -> list[Any]:
    return list(_SCRIPTS.get(script, {}).get(name, []))


def _spellings(row: str) -> list[str]:
    return [normalise(cell).replace("_", WORD_EDGE).replace("0", "") for cell in row.split()]
