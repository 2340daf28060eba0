"""Add a task's further texts: other sources, other scripts, and written sentences."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lafz.languages import full_stop
from lafz.toolkit import Components, transliterate
from lafz_training.data.files import DataError
from lafz_training.data.labelled import LabelledTask, encode, read_labelled
from lafz_training.data.templates import Labelled, Templates
from lafz_training.sections import CommonRecipe, MoreTexts

WRITTEN = "written"

_SENTENCES_A_TIME = 1000
_SHARE_WITH_A_STOP = 0.4
_SHARE_IN_A_REAL_TEXT = 0.25


def with_more_texts(
    tasks: Mapping[str, LabelledTask], recipe: CommonRecipe, model: Components
) -> dict[str, LabelledTask]:
    return {name: _whole(task, name, recipe, model) for name, task in tasks.items()}


def _whole(task: LabelledTask, name: str, recipe: CommonRecipe, model: Components) -> LabelledTask:
    own, rng, data = recipe.tasks[name], random.Random(recipe.seed), task.folder
    tokeniser, count = model.tokeniser, model.text_encoder.count
    if not (own.more or own.more_dev or own.times != 1):
        return replace(task, epochs=own.epochs)
    train = _repeated(read_labelled(data / own.train), own.times, rng)
    harmless = [text for text, label in train if label == own.harmless]
    dev = {Path(path).name.split(".")[0]: read_labelled(data / path) for path in own.more_dev}
    for more in own.more:
        if more.templates:
            templates = Templates(more.templates, "labelled.txt", name)
            rows = _in_script(
                list(templates.sample(round(_SENTENCES_A_TIME * more.times), rng)), more, model
            )
            train += [
                (_set_among(text, harmless, recipe.language, rng), label) for text, label in rows
            ]
            if not more.transliterate:
                dev[WRITTEN] = list(Templates(more.templates, "labelled.dev.txt", name).each(rng))
        elif more.train:
            train += _in_script(
                _repeated(read_labelled(data / more.train), more.times, rng), more, model
            )
    found = {label for rows in (train, *dev.values()) for _, label in rows}
    if unseen := sorted(found - set(task.labels)):
        raise DataError(f"{name} has further texts with labels that it lacks: {', '.join(unseen)}.")
    more_dev = {
        source: encode(rows, task.labels, tokeniser, count) for source, rows in dev.items() if rows
    }
    examples = encode(train, task.labels, tokeniser, count)
    return replace(task, train=examples, more_dev=more_dev, epochs=own.epochs)


def _repeated(rows: list[Labelled], times: float, rng: random.Random) -> list[Labelled]:
    return rows * int(times) + rng.sample(rows, round(times % 1 * len(rows)))


def _in_script(rows: list[Labelled], more: MoreTexts, model: Components) -> list[Labelled]:
    texts = [text for text, _ in rows]
    for to in more.transliterate:
        texts = transliterate(texts, to, model.bundle)
    return [(text, label) for text, (_, label) in zip(texts, rows, strict=True)]


def _set_among(text: str, harmless: Sequence[str], language: str, rng: random.Random) -> str:
    """So that neither being short nor lacking a stop gives a written sentence's label away."""
    parts = [text + full_stop(language) * (rng.random() < _SHARE_WITH_A_STOP)]
    if harmless and rng.random() < _SHARE_IN_A_REAL_TEXT:
        parts.insert(rng.randint(0, 1), rng.choice(harmless))
    return " ".join(parts)
