"""Add a task's further texts: other sources, other scripts, and written sentences."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from lafz.languages import SENTENCE_MARKS, full_stop
from lafz_training.data.corpus import corpus_lines
from lafz_training.data.files import DataError
from lafz_training.data.labelled import LabelledTask, encode, read_labelled
from lafz_training.data.templates import Labelled, Templates
from lafz_training.sections import CommonRecipe, MoreTexts
from lafz_training.toolkit import Components, transliterate

WRITTEN = "written"

_SENTENCES_PER_TIME = 1000
_SENTENCE = re.compile(f"[^{SENTENCE_MARKS}]+.?")
_WORDS_OF_A_MENTION = range(4, 20)
_SHARE_WITH_A_STOP = 0.4
_SHARE_IN_A_REAL_TEXT = 0.25


def with_more_texts(
    tasks: Mapping[str, LabelledTask], recipe: CommonRecipe, model: Components
) -> dict[str, LabelledTask]:
    return {name: _whole(task, name, recipe, model) for name, task in tasks.items()}


def _whole(task: LabelledTask, name: str, recipe: CommonRecipe, model: Components) -> LabelledTask:
    task_recipe, rng, data = recipe.tasks[name], random.Random(recipe.seed), task.folder
    tokeniser, count = model.tokeniser, model.text_encoder.count
    if not (task_recipe.more or task_recipe.more_dev or task_recipe.times != 1):
        return replace(task, epochs=task_recipe.epochs)
    train = _repeated(read_labelled(data / task_recipe.train), task_recipe.times, rng)
    harmless = [text for text, label in train if label == task_recipe.harmless]
    dev = {
        Path(path).name.split(".")[0]: read_labelled(data / path) for path in task_recipe.more_dev
    }
    for more in task_recipe.more:
        size = round(_SENTENCES_PER_TIME * more.times)
        if not more.templates:
            rows = _relabelled(read_labelled(data / str(more.train)), more.labels)
            train += _in_script(_repeated(rows, more.times, rng), more, model)
            continue
        templates = Templates(more.templates, "labelled.txt", name)
        if more.mentions_in:
            texts = _mentions(data / more.mentions_in, templates.choices["mentioned"], size, rng)
            train += _in_script([(text, str(task_recipe.harmless)) for text in texts], more, model)
            continue
        for text, label in _in_script(list(templates.sample(size, rng)), more, model):
            train.append((_set_among(text, harmless, recipe.language, rng), label))
        if not more.transliterate:
            dev[WRITTEN] = list(Templates(more.templates, "labelled.dev.txt", name).each(rng))
    found = {label for rows in (train, *dev.values()) for _, label in rows}
    if unseen := sorted(found - set(task.labels)):
        raise DataError(f"{name} has further texts with labels that it lacks: {', '.join(unseen)}.")
    more_dev = {
        source: encode(rows, task.labels, tokeniser, count) for source, rows in dev.items() if rows
    }
    examples = encode(train, task.labels, tokeniser, count)
    return replace(task, train=examples, more_dev=more_dev, epochs=task_recipe.epochs)


def _relabelled(rows: list[Labelled], labels: Mapping[str, str]) -> list[Labelled]:
    return [(text, labels[label]) for text, label in rows if label in labels] if labels else rows


def _mentions(path: Path, stems: Sequence[str], size: int, rng: random.Random) -> list[str]:
    """Short sentences, with each stem's turn coming equally often."""
    mention = re.compile(rf"(?:^| )({'|'.join(stems)})")
    by_stem: dict[str, list[str]] = {}
    for line in corpus_lines([path]):
        for sentence in _SENTENCE.findall(line):
            if (found := mention.search(sentence)) and len(sentence.split()) in _WORDS_OF_A_MENTION:
                by_stem.setdefault(found[1], []).append(sentence.strip())
    turns = zip_longest(*(rng.sample(group, len(group)) for group in by_stem.values()))
    return list(islice(filter(None, chain.from_iterable(turns)), size))


def _repeated(rows: list[Labelled], times: float, rng: random.Random) -> list[Labelled]:
    return rows * int(times) + rng.sample(rows, round(times % 1 * len(rows)))


def _in_script(rows: list[Labelled], more: MoreTexts, model: Components) -> list[Labelled]:
    texts = [text for text, _ in rows]
    for to in more.transliterate:
        texts = transliterate(texts, to, model.bundle)
    return [(text, label) for text, (_, label) in zip(texts, rows, strict=True)]


def _set_among(text: str, harmless: Sequence[str], language: str, rng: random.Random) -> str:
    """Put a written sentence among harmless text, so that length does not reveal its label."""
    parts = [text + full_stop(language) * (rng.random() < _SHARE_WITH_A_STOP)]
    if harmless and rng.random() < _SHARE_IN_A_REAL_TEXT:
        parts.insert(rng.randint(0, 1), rng.choice(harmless))
    return " ".join(parts)
