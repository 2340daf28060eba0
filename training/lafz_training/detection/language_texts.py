"""One language's text as the identifier learns it: words of its script, in folds."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

from lafz.text.scripts import is_word_in, letters_by_script
from lafz.text.tokeniser import tokeniser_for
from lafz_training.data.corpus import text_files
from lafz_training.data.files import DataError, read_columns, read_lines
from lafz_training.detection.recipe import LanguageRecipe
from lafz_training.detection.texts import Line, shares_of
from lafz_training.toolkit import identifier_key

FOLDS = 4

_MAX_WORDS_OF_A_FILE = 400_000  # so that one large source does not stand for the language
_MAX_WORDS = 60_000  # different ones
_MAX_PAIRS = 12_000
_COMMONEST, _STRAY = 100, 0.25  # words of a language, and their share of a line that is in it
_LIST_WEIGHT = 0.3  # of a table of word counts, against 1 for the text
_OTHER_KEYBOARD_SHARE = 0.04


@dataclass(frozen=True)
class LanguageText:
    language: str
    script: str
    is_expected: bool
    folds: list[list[Line]]  # in the order of the files, so that a fold is mostly of other sources
    listed: Counter[str]
    dev: list[Line]

    def word_shares(self, without_fold: int | None = None) -> dict[str, float]:
        """The commonest first."""
        counts = Counter(chain(*self._lines(without_fold)))
        shares = shares_of([(1, counts), (_LIST_WEIGHT, self.listed)])
        return dict(sorted(shares.items(), key=lambda pair: -pair[1])[:_MAX_WORDS])

    def pair_shares(self, without_fold: int | None = None) -> dict[str, float]:
        """Of the commonest two words in a row, with a space between them."""
        counts = Counter(chain(*map(pairwise, self._lines(without_fold))))
        total, common = counts.total(), counts.most_common(_MAX_PAIRS)
        return {" ".join(pair): count / total for pair, count in common if count > 1}

    def without_lines_of(self, others: Sequence["LanguageText"]) -> Self:
        """Drop each line that has many of the commonest words of those languages."""
        common = {word for other in others for word in list(other.word_shares())[:_COMMONEST]}
        folds = [
            [line for line in fold if sum(word in common for word in line) < _STRAY * len(line)]
            for fold in self.folds
        ]
        return replace(self, folds=folds)

    def _lines(self, without_fold: int | None) -> Iterator[Line]:
        return chain(*(fold for index, fold in enumerate(self.folds) if index != without_fold))


def read_language(recipe: LanguageRecipe, data: Path, seed: int) -> LanguageText:
    rng, keyboard = random.Random(seed), str.maketrans(recipe.other_keyboard)
    texts = [
        text.translate(keyboard) if rng.random() < _OTHER_KEYBOARD_SHARE else text
        for text in _texts(recipe.train, data, rng)
    ]
    if not (scripts := letters_by_script("".join(texts)).most_common(1)):
        raise DataError(f"The training text of {recipe.language} has no letters.")
    script, listed = scripts[0][0], Counter[str]()
    rows = read_columns(data / recipe.word_counts, "word", "count") if recipe.word_counts else []
    for entry, count in rows:
        listed.update(dict.fromkeys(_words(entry, script), int(count)))
    lines = _lines(texts, script)
    folds = [lines[len(lines) * i // FOLDS : len(lines) * (i + 1) // FOLDS] for i in range(FOLDS)]
    dev = _lines(list(_texts(recipe.dev, data, rng)), script)
    rng.shuffle(dev)
    return LanguageText(recipe.language, script, recipe.is_expected, folds, listed, dev)


def _texts(paths: Sequence[str], data: Path, rng: random.Random) -> Iterator[str]:
    """A sample of each file's lines."""
    for path in text_files(data / path for path in paths):
        texts = list(read_lines(path))
        if ".tsv" in path.suffixes:
            column = "roman" if "roman" in "".join(texts[:1]).lower() else "text"
            texts = list(chain(*read_columns(path, column)))
        share = _MAX_WORDS_OF_A_FILE / sum((text.count(" ") + 1 for text in texts), 1)
        yield from (text for text in texts if rng.random() < share)


def _lines(texts: Sequence[str], script: str) -> list[Line]:
    lines = ([word for chunk in text.split() for word in _words(chunk, script)] for text in texts)
    return list(filter(None, lines))


@lru_cache(2**18)
def _words(chunk: str, script: str) -> Line:
    keys = (token.key for token in tokeniser_for().scan(chunk) if is_word_in(token.key, script))
    return list(filter(None, map(identifier_key, keys)))
