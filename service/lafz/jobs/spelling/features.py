"""What the spelling ranker is told about each thing that a typed word may be."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA, Postfix, Prefix
from rapidfuzz.process import cpdist

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.ranking import Columns
from lafz.jobs.spelling.candidates import AS_TYPED, NOT_FOUND, KnownWords, Outcomes
from lafz.jobs.spelling.edit_costs import EditCosts
from lafz.jobs.spelling.outlines import Outliner

IMPOSSIBLE = -12.0  # the logit of an outcome that a kind of doubt does not have


@dataclass(frozen=True)
class Describer:
    lexicon: Lexicon
    outliner: Outliner
    edit_costs: EditCosts
    trusted_count: int

    def columns(self, outcomes: Outcomes, known: KnownWords) -> Columns:
        lexicon, keys, rows = self.lexicon, outcomes.keys, outcomes.rows
        firsts, outlines = outcomes.typed.tolist(), self.outliner(keys)
        typed, places = [keys[at] for at in firsts], np.arange(len(keys)) - outcomes.typed
        # A caller's own word competes as a common, listed one.
        is_known = np.fromiter(map(known.forms.__contains__, keys), bool, len(keys))
        counts = np.maximum(lexicon.counts[rows], is_known * self.trusted_count)
        of_words = {
            "count": np.log1p(counts),
            "per_billion": np.log1p(lexicon.per_billion[rows]),
            "listed": lexicon.listed[rows] | is_known,
            "length": np.fromiter(map(len, keys), int, len(keys)),
        }
        slips = self.edit_costs(keys, typed)
        return {
            "as_typed": places == AS_TYPED,
            "not_found": places == NOT_FOUND,
            **of_words,
            **{f"typed_{name}": values[outcomes.typed] for name, values in of_words.items()},
            "similarity": outcomes.similarities,
            "distance": cpdist(typed, keys, scorer=OSA.distance),
            "outline_distance": cpdist(
                [outlines[at] for at in firsts], outlines, scorer=OSA.distance
            ),
            "edits": slips.edits,
            "same_start": cpdist(typed, keys, scorer=Prefix.normalized_similarity),
            "same_end": cpdist(typed, keys, scorer=Postfix.normalized_similarity),
            **{f"{name}_cost": costs for name, costs in slips.costs.items()},
        }
