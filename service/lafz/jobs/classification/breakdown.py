"""An evaluation of all the texts, and of each language and each category apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lafz.common.arrays import indices_by
from lafz.jobs.classification.evaluation import Evaluation, aligned
from lafz.text.categories import CATEGORIES

_ABSENT, _PRESENT = "absent", "present"


class Judged(NamedTuple):
    label: str  # the true one
    scores: dict[str, float]
    language: str
    categories: frozenset[str]  # the true ones
    category_scores: dict[str, float]


@dataclass(frozen=True)
class Breakdown:
    whole: Evaluation
    languages: dict[str, Evaluation]
    categories: dict[str, Evaluation]  # those that some text has

    @classmethod
    def of(cls, judged: Sequence[Judged]) -> Self:
        labels = sorted(set().union(*(one.scores for one in judged)))
        truths = np.array([labels.index(one.label) for one in judged])
        table = np.array([[one.scores.get(label, 0) for label in labels] for one in judged])
        languages = sorted(indices_by(one.language for one in judged).items())
        named = set().union(*(one.categories for one in judged))
        return cls(
            Evaluation.of(labels, truths.tolist(), table),
            {
                tag: Evaluation.of(labels, truths[rows].tolist(), table[rows])
                for tag, rows in languages
            },
            {name: _of_category(judged, name) for name in CATEGORIES if name in named},
        )

    def report(self) -> str:
        languages = [
            [tag, str(one.accuracy), str(one.macro_f1), str(one.texts)]
            for tag, one in self.languages.items()
        ]
        parts = [
            self.whole.report(),
            aligned([["language", "accuracy", "macro-F1", "texts"], *languages]),
        ]
        categories = [
            [
                name,
                *map(str, one.labels[_PRESENT].values()),
                str(sum(one.confusions[_PRESENT].values())),
            ]
            for name, one in self.categories.items()
        ]
        if categories:
            parts.append(aligned([["category", "precision", "recall", "F1", "texts"], *categories]))
        return "\n\n".join(parts)


def _of_category(judged: Sequence[Judged], name: str) -> Evaluation:
    scores = np.array([one.category_scores[name] for one in judged])
    truths = [int(name in one.categories) for one in judged]
    return Evaluation.of([_ABSENT, _PRESENT], truths, np.stack([1 - scores, scores], 1))
