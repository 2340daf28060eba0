"""Build the lexicon: every word of the corpus and of the word lists, in the model's script."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from lafz.bundles.lexicon import Entry, Mark
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import LONGEST_WORD
from lafz_training.data.corpus import Corpus
from lafz_training.data.files import DataError, read_columns
from lafz_training.recipe import DataRecipe

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")


def build_lexicon(
    corpus: Corpus,
    script: str,
    recipe: DataRecipe,
    data: Path,
    tokeniser: Tokeniser,
    right_words: Iterable[str] = (),
) -> list[Entry]:
    marks: defaultdict[str, int] = defaultdict(int)
    validated = Mark.LISTED | Mark.VALIDATED
    for paths, mark in (
        (recipe.dictionaries, Mark.LISTED),
        (recipe.validated_dictionaries, validated),
        (recipe.names, Mark.NAME),
        (recipe.english, Mark.LISTED | Mark.ENGLISH),
    ):
        for (entry,) in chain.from_iterable(read_columns(data / path, "word") for path in paths):
            marks[tokeniser.normalise(entry)] |= mark
    for path, least in recipe.validated_counts.items():
        counts = _read_counts(data / path, "count", tokeniser)
        right_words = [*right_words, *(word for word in counts if counts[word] >= least)]
    for word in right_words:
        marks[word] |= validated
    per_billion: Counter[str] = Counter()
    for path, column in recipe.frequency_lists.items():
        counts = _read_counts(data / path, column, tokeniser)
        scale = 1e9 / sum(counts.values()) / len(recipe.frequency_lists)
        per_billion.update({word: math.ceil(count * scale) for word, count in counts.items()})
    return [
        Entry(
            word,
            corpus.counts[word],
            per_billion[word],
            int(marks.get(word, 0)),
            corpus.display_forms.get(word, ""),
        )
        for word in sorted({*corpus.keys, *marks, *per_billion})
        if len(word) <= LONGEST_WORD and is_word_in(word, script)
    ]


def _read_counts(path: Path, column: str, tokeniser: Tokeniser) -> dict[str, float]:
    rows = read_columns(path, "word", column)
    pointed = [cell for _, cell in rows if "." in cell]
    if pointed and all(map(_THOUSANDS.fullmatch, pointed)):
        raise DataError(
            f"{path}: the point in {pointed[0]} may mark thousands or a fraction. "
            "Leave it out, or give another number of decimals."
        )
    counts: dict[str, float] = {}
    for word, cell in rows:
        try:
            count = float(cell)
        except ValueError:
            count = math.nan
        if not 0 < count < math.inf:
            raise DataError(f"{path}: {column} must be a positive number like 1200.5, not {cell}.")
        key = tokeniser.normalise(word)
        counts[key] = counts.get(key, 0) + count
    return counts
