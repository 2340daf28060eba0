"""What the word ranker is told about each thing that a typed word may be."""

import numpy as np

from lafz.common.arrays import Floats
from lafz.jobs.spelling.candidates.finder import RareWords
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.ranking.edit_costs import EditCosts
from lafz.kernels import field_names, kernel, struct
from lafz.runtime.words.vocabulary import Vocabulary

_describe = kernel("describe_hypotheses")


class WordFeatures:
    def __init__(
        self,
        vocabulary: Vocabulary,
        encoder: PhoneticEncoder,
        edit_costs: EditCosts,
        trusted_count: int,
    ) -> None:
        self.names = [
            *field_names("PairFeatures"),
            *(whose + name for whose in ("", "typed_") for name in field_names("LexiconFeatures")),
            *(f"{model}_cost" for model in edit_costs.models),
        ]
        self._struct = struct(
            "WordDescriber",
            vocabulary=vocabulary.struct,
            encoder=encoder.struct,
            edit_costs=edit_costs.struct,
            trusted_count=trusted_count,
        )

    def __call__(self, words: RareWords, assumed_cosine: float) -> Floats:
        """Return a row of features for each hypothesis."""
        features = np.empty((words.size, len(self.names)), np.float32)
        _describe(self._struct, words.struct, assumed_cosine, features)
        return features
