"""Add a task's further texts: other sources, other scripts, prose and written sentences."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from lafz.languages import SENTENCE_MARKS, full_stop
from lafz.text.categories import CATEGORIES, SELF_HARM
from lafz_training.data.files import DataError
from lafz_training.data.labelled import LabelledTask, Post, read_labelled
from lafz_training.data.post_tables import read_dev_posts, read_posts
from lafz_training.data.prose import mentions, stretches
from lafz_training.data.templates import Templates, emoji_groups
from lafz_training.sections import CommonRecipe, MoreTexts
from lafz_training.toolkit import Components, transliterate

WRITTEN = "written"

_TEXTS_PER_TIME = 1000
_SHARE_WITH_A_STOP = 0.4
_SHARE_MISTYPED = 0.2
_SHORTEST_MISTYPED = 4


def with_more_texts(
    tasks: Mapping[str, LabelledTask], recipe: CommonRecipe, model: Components
) -> dict[str, LabelledTask]:
    return {name: _whole(task, name, recipe, model) for name, task in tasks.items()}


def _whole(task: LabelledTask, name: str, recipe: CommonRecipe, model: Components) -> LabelledTask:
    settings, data = recipe.tasks[name], task.folder
    task = replace(
        task,
        epochs=settings.epochs,
        blocks=settings.blocks,
        lean=settings.lean,
        harmless=settings.harmless,
    )
    if not (settings.more or settings.more_dev or settings.times != 1 or settings.moderates):
        return task
    posts = [Post(*row) for row in read_labelled(data / settings.train)]
    train = _repeated(posts, settings.times, random.Random(recipe.seed))
    dev = {Path(path).name.split(".")[0]: read_dev_posts(data / path) for path in settings.more_dev}
    only_sparse: list[Post] = []
    for more in settings.more:
        # Each source has its own seed, so that a change to one leaves the others' texts alone.
        rng = random.Random(f"{recipe.seed} {more.train or more.prose or more.templates}")
        (only_sparse if more.only_sparse else train).extend(_source(more, name, task, model, rng))
        if more.templates and not (more.transliterate or more.mentions_in or more.only_sparse):
            dev.setdefault(WRITTEN, []).extend(Templates.for_dev(more.templates, name).each(rng))
    found = {
        post.label for posts in (train, only_sparse, *dev.values()) for post in posts if post.label
    }
    if unseen := sorted(found - set(task.labels)):
        raise DataError(f"{name} has further texts with labels that it lacks: {', '.join(unseen)}.")
    task = replace(
        task,
        categories=CATEGORIES if settings.moderates else (),
        emoji=emoji_groups() if any(more.templates for more in settings.more) else {},
    )
    reading = model.tokeniser, model.text_encoder.count
    examples = task.encode([*train, *only_sparse], *reading)
    return replace(
        task,
        train=examples.first(len(train)),
        sparse_train=examples,
        dev=task.encode([Post(*row) for row in read_labelled(data / settings.dev)], *reading),
        more_dev={source: task.encode(posts, *reading) for source, posts in dev.items() if posts},
    )


def _source(
    more: MoreTexts, name: str, task: LabelledTask, model: Components, rng: random.Random
) -> list[Post]:
    size, data = round(_TEXTS_PER_TIME * more.times), task.folder
    if more.train:
        posts = _repeated(read_posts(data / more.train, more, task.harmless), more.times, rng)
        return _in_script(posts, more, model)
    if more.prose:
        texts = stretches(data / more.prose, size, _offence_test(model), rng)
    else:
        read = (
            Templates.of_contrasts
            if more.only_sparse and not more.mentions_in
            else Templates.for_training
        )
        templates = read(str(more.templates), name)
        if not more.mentions_in:
            posts = _in_script(list(templates.sample(size, rng)), more, model)
            return [post._replace(text=_as_typed(post.text, model, rng)) for post in posts]
        texts = mentions(data / more.mentions_in, templates.choices["mentioned"], size, rng)
    if not (label := more.label or task.harmless):
        raise DataError(f"{more.prose or more.mentions_in} needs a label for {name}.")
    return _in_script([Post(text, label, {SELF_HARM: False}) for text in texts], more, model)


def _offence_test(model: Components) -> Callable[[str], bool]:
    normalise, is_offensive = model.tokeniser.normalise, model.withheld.is_offensive
    return lambda word: is_offensive(normalise(word.strip(f"{SENTENCE_MARKS},'\"")))


def _repeated(posts: list[Post], times: float, rng: random.Random) -> list[Post]:
    return posts * int(times) + rng.sample(posts, len(posts))[: round(times % 1 * len(posts))]


def _in_script(posts: list[Post], more: MoreTexts, model: Components) -> list[Post]:
    cut = [" ".join(post.text.split()[: more.max_words]) for post in posts]
    texts = distinct = list(dict.fromkeys(cut))
    for to in more.transliterate:
        texts = transliterate(texts, to, model.bundle)
    converted = dict(zip(distinct, texts, strict=True))
    return [post._replace(text=converted[text]) for text, post in zip(cut, posts, strict=True)]


def _as_typed(text: str, model: Components, rng: random.Random) -> str:
    """Give some written sentences a full stop or a slip, as real ones have."""
    words = text.split()
    long = [index for index, word in enumerate(words) if len(word) >= _SHORTEST_MISTYPED]
    if long and rng.random() < _SHARE_MISTYPED:
        word = words[index := rng.choice(long)]
        cut = rng.randrange(1, len(word) - 1)
        middle = rng.choice(
            [word[cut + 1], word[cut + 1] + word[cut], word[cut] + word[cut : cut + 2]]
        )
        words[index] = word[:cut] + middle + word[cut + 2 :]
    return " ".join(words) + full_stop(model.manifest.language) * (
        rng.random() < _SHARE_WITH_A_STOP
    )
