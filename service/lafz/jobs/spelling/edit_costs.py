"""How unlikely it is, under each error model, that one word is typed as another."""

from collections.abc import Mapping
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.text.edits import Edit, EditRules, find_edits
from lafz.text.tokens import Keys

_UNSEEN_EDIT_COST = 9.0  # in nats, for its first character
_FURTHER_CHARACTER_COST = 3.0
_VIEWS = len(Edit("", "", "", "").rules())
_NO_RULE = -1


class Slips(NamedTuple):
    """An entry for each pair of words."""

    edits: NDArray[np.intp]
    costs: dict[str, NDArray[np.float64]]  # by error model


class EditCosts:
    def __init__(self, error_models: Mapping[str, EditRules]) -> None:
        flat = {
            name: {(meant, typed): c for meant in rules for typed, c in rules[meant].items()}
            for name, rules in error_models.items()
        }
        self._rules = {rule: i for i, rule in enumerate(dict.fromkeys(chain(*flat.values())))}
        self._chances = {
            name: np.array([*map(chances.get, self._rules, repeat(0.0)), 0.0])
            for name, chances in flat.items()
        }

    def __call__(self, meant: Keys, typed: Keys) -> Slips:
        """An edit costs minus the log of its mean chance, seen with and without its neighbours."""
        found = list(map(find_edits, meant, typed))
        edits, sizes = list(chain(*found)), np.fromiter(map(len, found), np.intp)
        views = chain.from_iterable(map(Edit.rules, edits))
        rules = np.fromiter(map(self._rules.get, views, repeat(_NO_RULE)), np.intp)
        further = np.array([max(len(edit.meant), len(edit.typed)) for edit in edits]) - 1
        unseen = np.exp(-_UNSEEN_EDIT_COST - _FURTHER_CHARACTER_COST * further)
        owners, costs = np.repeat(np.arange(len(found)), sizes), {}
        for name, chances in self._chances.items():
            seen = chances[rules].reshape(-1, _VIEWS).mean(1)
            costs[name] = np.bincount(owners, -np.log(seen + unseen), len(found)).astype(float)
        return Slips(sizes, costs)
