"""What the spelling ranker is told about each thing that a typed word may be."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA, Postfix, Prefix

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.ranking import Columns
from lafz.jobs.spelling.candidates import Candidates, KnownWords
from lafz.jobs.spelling.outlines import Outliner
from lafz.text.edits import Edit, EditRules, find_edits

# The outcomes of a doubtful word, in the order of the ranker's rows.
AS_TYPED = 0
NOT_FOUND = 1  # it is wrong, and the word that was meant is not among the candidates
FIRST_CANDIDATE = 2
IMPOSSIBLE = -12.0  # the logit of an outcome that a kind of doubt does not have

_UNSEEN_EDIT_COST = 9.0  # in nats, for its first character
_FURTHER_CHARACTER_COST = 3.0
_NO_RULES: Mapping[str, float] = {}


@dataclass(frozen=True)
class Describer:
    lexicon: Lexicon
    outliner: Outliner
    error_models: Mapping[str, EditRules]
    trusted_count: int

    def columns(self, candidates: Candidates, known: KnownWords) -> Columns:
        lexicon, typed = self.lexicon, candidates.typed
        keys = [typed] * FIRST_CANDIDATE + candidates.keys
        rows, outlines = lexicon.rows(keys), self.outliner(keys)
        edits = [find_edits(key, typed) for key in keys]
        # A caller's own word competes as a common, listed one.
        is_known = np.array([key in known.forms for key in keys])
        counts = np.maximum(lexicon.counts[rows], is_known * self.trusted_count)
        of_words = {
            "count": np.log1p(counts),
            "per_billion": np.log1p(lexicon.per_billion[rows]),
            "listed": lexicon.listed[rows] | is_known,
            "length": np.array([len(key) for key in keys]),
        }
        return {
            "as_typed": np.arange(len(keys)) == AS_TYPED,
            "not_found": np.arange(len(keys)) == NOT_FOUND,
            **of_words,
            **{f"typed_{name}": np.full(len(keys), of_words[name][0]) for name in of_words},
            "similarity": np.concatenate([np.ones(FIRST_CANDIDATE), candidates.similarities]),
            "distance": np.array([OSA.distance(typed, key) for key in keys]),
            "outline_distance": np.array([OSA.distance(outlines[0], other) for other in outlines]),
            "edits": np.array([len(found) for found in edits]),
            "same_start": np.array([Prefix.normalized_similarity(typed, key) for key in keys]),
            "same_end": np.array([Postfix.normalized_similarity(typed, key) for key in keys]),
            **{
                f"{name}_cost": np.array([edit_cost(found, rules) for found in edits])
                for name, rules in self.error_models.items()
            },
        }


def edit_cost(edits: list[Edit], rules: EditRules) -> float:
    return sum(_cost(edit, rules) for edit in edits)


def _cost(edit: Edit, rules: EditRules) -> float:
    """Minus the log of the edit's chance, averaged over its views with and without neighbours."""
    views = edit.rules()
    seen = sum(rules.get(meant, _NO_RULES).get(typed, 0.0) for meant, typed in views) / len(views)
    further = max(len(edit.meant), len(edit.typed)) - 1
    return -math.log(seen + math.exp(-_UNSEEN_EDIT_COST - _FURTHER_CHARACTER_COST * further))
