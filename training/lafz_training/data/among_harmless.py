"""Put posts among harmless text, so that a network learns that length tells it nothing."""

import random
from dataclasses import replace

from lafz.languages import SENTENCE_MARKS
from lafz_training.data.labelled import LabelledTask

_SHARE = 0.2
_MOST_KEYS_ADDED = 20


def among_harmless(task: LabelledTask, seed: int) -> LabelledTask:
    rng, examples = random.Random(seed), task.train
    harmless = [
        row[1:]
        for row, label, categories in zip(
            examples.rows, examples.labels, examples.categories, strict=True
        )
        if label == task.harmless_index and not (categories == 1).any()
    ]

    def surrounded(row: list[str]) -> list[str]:
        if rng.random() >= _SHARE:
            return row
        parts = [row[1:], rng.choice(harmless)[: rng.randint(1, _MOST_KEYS_ADDED)]]
        rng.shuffle(parts)
        return [row[0], *parts[0], *rng.choice([[], [rng.choice(SENTENCE_MARKS)]]), *parts[1]]

    return replace(task, train=replace(examples, rows=list(map(surrounded, examples.rows))))
