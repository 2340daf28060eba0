"""Real misspellings, and the edit rules that they show."""

import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lafz.text.edits import WORD_EDGE, EditRules
from lafz.text.tokeniser import Tokeniser
from lafz_training.data.errors.alignment import find_edits
from lafz_training.data.files import read_columns

LONGEST_RULE = 5
# This is added to the number of times that each rule could have applied, so that one sighting does
# not give a probability of 1.
_UNSEEN_PROBABILITIES = 3


class Pair(NamedTuple):
    wrong: str
    right: str


def read_pairs(path: Path, tokeniser: Tokeniser) -> tuple[list[Pair], list[Pair]]:
    """The training and the dev pairs. The split is by right side, so they share no word."""
    pairs = [Pair(*map(tokeniser.normalise, row)) for row in read_columns(path, "wrong", "right")]
    train: list[Pair] = []
    dev: list[Pair] = []
    for pair in pairs:
        if pair.wrong != pair.right:
            (train if zlib.crc32(b"dev" + pair.right.encode()) % 5 else dev).append(pair)
    return train, dev


def learn_rules(pairs: Sequence[Pair], min_count: int) -> EditRules:
    seen = Counter(
        rule
        for wrong, right in pairs
        for edit in find_edits(right, wrong)
        for rule in edit.rules()
        if len(rule[0]) <= LONGEST_RULE
    )
    probabilities = Counter(
        framed[start : start + length]
        for framed in (WORD_EDGE + pair.right + WORD_EDGE for pair in pairs)
        for length in range(LONGEST_RULE + 1)
        for start in range(len(framed) - length + 1)
    )
    rules: EditRules = {}
    for (meant, typed), count in seen.items():
        if count >= min_count:
            rules.setdefault(meant, {})[typed] = count / (
                probabilities[meant] + _UNSEEN_PROBABILITIES
            )
    return rules
