"""How unlikely it is, under each error model, that one word is typed as another."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.checks import check_array
from lafz.bundles.word_list import Arrays, WordList, word_arrays
from lafz.kernels import kernel, packed, struct
from lafz.runtime.words.vocabulary import word_list_struct
from lafz.text.edits import EditRules
from lafz.text.tokens import Keys

_cost_pairs = kernel("cost_pairs")


class Slips(NamedTuple):
    """The edit costs of pairs of words, with a row for each pair."""

    edits: NDArray[np.intp]
    costs: NDArray[np.float64]  # a column for each error model


def edit_rule_arrays(error_models: Mapping[str, EditRules]) -> Arrays:
    models = [
        {
            f"{meant}\t{typed}": probability
            for meant in rules
            for typed, probability in rules[meant].items()
        }
        for rules in error_models.values()
    ]
    rules = list(dict.fromkeys(chain(*models)))
    probabilities = np.array([model.get(rule, 0) for rule in rules for model in models], float)
    check_array("probabilities", probabilities, probabilities.shape, minimum=0)
    return {
        **word_arrays(rules),
        "probabilities": probabilities,
        "models": np.array(list(error_models), str),
    }


class EditCosts:
    def __init__(self, arrays: Arrays) -> None:
        """`arrays` must come from `edit_rule_arrays`."""
        self.models: list[str] = arrays["models"].tolist()
        rules = word_list_struct(WordList(arrays))
        self.struct = struct(
            "EditCosts", rules=rules, probabilities=arrays["probabilities"], models=len(self.models)
        )

    def __call__(self, meant: Keys, typed: Keys) -> Slips:
        size = min(len(meant), len(typed))
        slips = Slips(np.empty(size, np.intp), np.empty((size, len(self.models))))
        _cost_pairs(self.struct, packed(meant), packed(typed), size, *slips)
        return slips
