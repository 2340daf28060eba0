"""What the word ranker is told about each thing that a typed word may be."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA, Postfix, Prefix
from rapidfuzz.process import cpdist

from lafz.bundles.lexicon import Lexicon, Mark
from lafz.jobs.spelling.candidates import Hypotheses
from lafz.jobs.spelling.edit_costs import EditCosts
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.phonetic import PhoneticEncoder
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.suspects import AS_TYPED, NOT_FOUND
from lafz.runtime.ranker import Columns


@dataclass(frozen=True)
class WordFeatures:
    lexicon: Lexicon
    encoder: PhoneticEncoder
    edit_costs: EditCosts
    trusted_count: int
    rules: Rules

    def columns(self, hypotheses: Hypotheses, known: KnownWords) -> Columns:
        lexicon, keys, rows = self.lexicon, hypotheses.keys, hypotheses.rows
        firsts, sounds = hypotheses.typed.tolist(), self.encoder(keys)
        typed, places = [keys[at] for at in firsts], np.arange(len(keys)) - hypotheses.typed
        # A caller's own word competes as a common, listed one.
        is_known = np.fromiter(map(known.forms.__contains__, keys), bool, len(keys))
        marks = lexicon.marks[rows]
        # However common a misspelling is, that says nothing for it.
        is_sound = marks & Mark.MISSPELT == 0
        counts = np.maximum(lexicon.counts[rows] * is_sound, is_known * self.trusted_count)
        of_words = {
            "count": np.log1p(counts),
            "per_billion": np.log1p(lexicon.per_billion[rows] * is_sound),
            "listed": (marks & Mark.LISTED > 0) & is_sound | is_known,
            "validated": (marks & (Mark.VALIDATED | Mark.ENGLISH) > 0) | is_known,
            "length": np.fromiter(map(len, keys), int, len(keys)),
        }
        starts, sizes = hypotheses.bounds[:-1].tolist(), np.diff(hypotheses.bounds)
        analyses = [self.rules.analyse(keys[at])[1:] for at in starts]
        lemma_counts, compound_counts = np.log1p(analyses).repeat(sizes, 0).T
        slips = self.edit_costs(keys, typed)
        return {
            "as_typed": places == AS_TYPED,
            "not_found": places == NOT_FOUND,
            **of_words,
            **{f"typed_{name}": values[hypotheses.typed] for name, values in of_words.items()},
            "typed_lemma_count": lemma_counts,
            "typed_compound_count": compound_counts,
            "typed_misspelt": ~is_sound[hypotheses.typed],
            "similarity": hypotheses.similarities,
            "distance": cpdist(typed, keys, scorer=OSA.distance),
            "phonetic_distance": cpdist([sounds[at] for at in firsts], sounds, scorer=OSA.distance),
            "edits": slips.edits,
            "same_start": cpdist(typed, keys, scorer=Prefix.normalized_similarity),
            "same_end": cpdist(typed, keys, scorer=Postfix.normalized_similarity),
            **{f"{name}_cost": costs for name, costs in slips.costs.items()},
        }
