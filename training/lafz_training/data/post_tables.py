"""Read tables of posts, with the categories and the spans that each source labels."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from lafz.text.categories import CATEGORIES, SELF_HARM
from lafz.text.forms import label_form
from lafz_training.data.files import DataError, read_columns, read_lines
from lafz_training.data.labelled import Post, read_labelled
from lafz_training.sections import MoreTexts

_SENTENCE = re.compile(r"[^.!?]+[.!?]*")
_SPANS = re.compile(r"(\d+)-(\d+)")
_FEWEST_HARMLESS_WORDS = 5


def read_posts(path: Path, source: MoreTexts, harmless: str | None) -> list[Post]:
    posts = _posts(path, source.categories)
    if source.labels:
        kept = (post for post in posts if post.label in source.labels)
        posts = [post._replace(label=source.labels[str(post.label)]) for post in kept]
    if source.spans:
        spans = dict(_text_and(path, "spans"))
        posts = [one for post in posts for one in _sentences(post, spans[post.text], harmless)]
    absent: dict[str, bool] = dict.fromkeys(source.assumed_absent, False)
    return [
        Post(text, None if source.only_categories else label, {**absent, **categories})
        for text, label, categories in posts
    ]


def read_dev_posts(path: Path) -> list[Post]:
    """A dev table is taken to label each category that any of its rows has."""
    if "category" not in next(read_lines(path), "").lower():
        return _posts(path, ())
    named = {name for _, cell in _text_and(path, "category") for name in _names(cell)}
    posts = _posts(path, [name for name in CATEGORIES if name in named])
    # Sources call self-harm offensive, and Lafz does not.
    return [p._replace(label=None) if p.categories.get(SELF_HARM) else p for p in posts]


def _posts(path: Path, categories: Collection[str]) -> list[Post]:
    if not categories:
        return [Post(*row) for row in read_labelled(path)]
    cells = dict(_text_and(path, "category"))
    posts = [
        Post(text, label, {name: name in _names(cells[text]) for name in categories})
        for text, label in read_labelled(path)
    ]
    if unused := [name for name in categories if not any(p.categories[name] for p in posts)]:
        raise DataError(f"No row of {path} has the category {unused[0]}.")
    return posts


def _text_and(path: Path, column: str) -> Iterator[tuple[str, str]]:
    return ((text, cell) for text, cell in read_columns(path, "text", column, allow_gaps=True))


def _names(cell: str) -> list[str]:
    return list(map(label_form, re.split("[,;]", cell)))


def _sentences(post: Post, spans: str, harmless: str | None) -> Iterator[Post]:
    """Where every post is abusive, its other sentences show what harmless text is like there."""
    marked = [(int(start), int(end)) for start, end in _SPANS.findall(spans)]
    if not marked:
        return
    for sentence in _SENTENCE.finditer(post.text):
        if any(start < sentence.end() and sentence.start() < end for start, end in marked):
            yield post._replace(text=sentence[0])
        elif len(sentence[0].split()) >= _FEWEST_HARMLESS_WORDS:
            yield Post(sentence[0], harmless)
