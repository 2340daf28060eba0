"""What the word ranker is told about each thing that a typed word may be."""

import numpy as np

from lafz.common.arrays import Floats
from lafz.jobs.spelling.candidates.finder import Hypotheses
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.ranking.edit_costs import EditCosts
from lafz.jobs.spelling.rules import Rules
from lafz.kernels import field_names, kernel, packed, struct
from lafz.runtime.words.vocabulary import Vocabulary

_describe = kernel("describe_hypotheses")


class WordFeatures:
    def __init__(
        self,
        vocabulary: Vocabulary,
        encoder: PhoneticEncoder,
        edit_costs: EditCosts,
        trusted_count: int,
        rules: Rules,
    ) -> None:
        self._analyse = rules.analyse
        self.names = [
            *field_names("PairFeatures"),
            *(whose + name for whose in ("", "typed_") for name in field_names("LexiconFeatures")),
            *(f"{model}_cost" for model in edit_costs.models),
        ]
        self.columns = {name: index for index, name in enumerate(self.names)}
        self._struct = struct(
            "WordDescriber",
            vocabulary=vocabulary.struct,
            encoder=encoder.struct,
            edit_costs=edit_costs.struct,
            trusted_count=trusted_count,
        )

    def __call__(self, hypotheses: Hypotheses, known: KnownWords) -> Floats:
        """Return a row of features for each hypothesis."""
        keys, rows, bounds, similarities, _ = hypotheses
        are_known, typed = list(map(known.forms.__contains__, keys)), hypotheses.typed
        analyses = [count for key in typed for count in self._analyse(key)[1:]]
        features = np.empty((len(keys), len(self.names)), np.float32)
        _describe(
            self._struct, packed(keys), rows, are_known, bounds, analyses, len(typed), features
        )
        features[:, self.columns["similarity"]] = similarities
        return features
