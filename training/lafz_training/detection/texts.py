"""Each language's texts as words, with the lines that are really English moved to English."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from pathlib import Path

from lafz.text.letter_stream import roman_key
from lafz.text.scripts import LATIN, is_word_in
from lafz.text.tokeniser import tokeniser_for
from lafz_training.data.corpus import corpus_lines
from lafz_training.data.files import read_columns, read_lines
from lafz_training.detection.recipe import TextsRecipe

Line = list[str]
Labelled = list[tuple[str, bool | None]]  # each word, and whether it is English, if that is known

_ENGLISH_LABEL = "en"
# A line is English if this share of its words are: English has them at least a fraction as often.
_ENGLISH_LINE, _ENGLISH_WORD = 0.8, 1 / 30


@dataclass(frozen=True)
class Texts:
    train: list[Line]
    dev: list[Line]
    word_counts: Counter[str]
    mixed_train: list[Labelled]
    mixed_dev: list[Labelled]


def read_texts(recipes: Sequence[TextsRecipe], data: Path) -> list[Texts]:
    """Posts and reviews from South Asia are often wholly English, whatever their corpus."""
    english, *others = every = [_read(recipe, data) for recipe in recipes]
    usual = shares_of([(1, Counter(chain(*english.train))), (1, english.word_counts)])
    for texts in others:
        language_shares = shares_of([(1, Counter(chain(*texts.train)))])
        for lines, moved in ((texts.train, english.train), (texts.dev, english.dev)):
            kept: list[Line] = []
            for line in lines:
                loans = sum(
                    usual.get(word, 0) > _ENGLISH_WORD * language_shares.get(word, 0)
                    for word in line
                )
                (moved if loans >= _ENGLISH_LINE * len(line) else kept).append(line)
            lines[:] = kept
    return every


def shares_of(parts: Sequence[tuple[float, Mapping[str, int]]]) -> dict[str, float]:
    """Mix several tables of counts, each with a weight, and return each word's share."""
    shares: dict[str, float] = {}
    whole = sum(weight for weight, counts in parts if counts)
    for weight, counts in parts:
        total = sum(counts.values())
        for word, count in counts.items():
            shares[word] = shares.get(word, 0) + weight / whole * count / total
    return shares


def _read(recipe: TextsRecipe, data: Path) -> Texts:
    rows = read_columns(data / recipe.word_counts, "word", "count") if recipe.word_counts else []
    return Texts(
        list(_lines(recipe.train, data)),
        list(_lines(recipe.dev, data)),
        Counter({roman_key(word.lower()): int(count) for word, count in rows}),
        list(_mixed(recipe.mixed_train, recipe.labels, data)),
        list(_mixed(recipe.mixed_dev, recipe.labels, data)),
    )


@cache
def _words(chunk: str) -> Line:
    return [roman_key(t.key) for t in tokeniser_for().scan(chunk) if is_word_in(t.key, LATIN)]


def _lines(paths: Sequence[str], data: Path) -> Iterator[Line]:
    for path in (data / path for path in paths):
        is_table = ".tsv" in path.suffixes
        lines = chain(*read_columns(path, "roman")) if is_table else corpus_lines([path])
        yield from filter(None, (list(chain(*map(_words, line.split()))) for line in lines))


def _mixed(path: str | None, labels: Sequence[str], data: Path) -> Iterator[Labelled]:
    is_english = dict.fromkeys(labels, False) | {_ENGLISH_LABEL: True}
    lines = list(read_lines(data / path))[1:] if path else []
    for _, block in groupby(lines, bool):
        rows = (line.partition("\t") for line in block)
        if found := [(w, is_english.get(label)) for cell, _, label in rows for w in _words(cell)]:
            yield found
