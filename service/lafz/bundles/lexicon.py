"""Every word that a model knows in its script, with how common it is."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.checks import check_array
from lafz.bundles.components import ENGLISH_WORDS, LEXICON, OFFENSIVE_WORDS, TOP_WORDS, WHOLE_WORDS
from lafz.bundles.word_list import ABSENT, Arrays, WordList, word_arrays

__all__ = ["ABSENT", "VOUCHED_FOR", "Entry", "Lexicon", "Mark"]

_MAX_COUNT = 2**31 - 1
_BLOCK_SIZE = 2**17  # characters


class Mark(IntEnum):
    """Bits of what is known about a word."""

    LISTED = 1  # some word list has it
    VALIDATED = 2  # a checked dictionary has it
    NAME = 4
    ENGLISH = 8
    MISSPELT = 16  # however often the corpus has it; it is never offered


VOUCHED_FOR = Mark.VALIDATED | Mark.NAME | Mark.ENGLISH


class Entry(NamedTuple):
    """A row of the lexicon's file."""

    word: str
    in_corpus: int  # times seen
    per_billion: int  # in frequency lists made from other text
    marks: int
    display: str  # empty where the word shows as it is looked up


@dataclass(frozen=True)
class Lexicon:
    """All the words that a model knows, sorted so that words with one prefix are neighbours.

    Each array ends with an extra row of zeros, which the index `ABSENT` selects.
    """

    words: WordList
    counts: NDArray[np.int32]
    per_billion: NDArray[np.int32]
    marks: NDArray[np.uint8]
    display_forms: dict[str, str]
    offensive: frozenset[str]
    # Gives the display form of a word that is not in `display_forms`.
    default_form: Callable[[str], str]

    @classmethod
    def read(cls, bundle: Bundle, arrays: Arrays | None = None) -> Self:
        """Read a bundle's lexicon. Pass `arrays` if `lexicon_arrays` has already built them."""
        lexicon = arrays or lexicon_arrays(bundle)
        numbers = lexicon["counts"], lexicon["per_billion"], lexicon["marks"]
        forms, offensive = (
            json.loads(lexicon["display_forms"].tobytes()),
            read_offensive_words(bundle),
        )
        return cls(WordList(lexicon), *numbers, forms, offensive, bundle.tokeniser.show_key)

    def row(self, key: str) -> int:
        return self.words.row(key)

    def rows(self, keys: Iterable[str]) -> NDArray[np.intp]:
        return np.fromiter(map(self.words.row, keys), np.intp)

    def count(self, key: str) -> int:
        return self.counts.item(self.words.row(key))

    def marked(self, marks: int) -> NDArray[np.bool_]:
        """Return a mask of the rows that have any of these marks."""
        return self.marks & marks > 0

    def has(self, key: str, marks: int) -> bool:
        return bool(self.marks.item(self.words.row(key)) & marks)

    def display(self, key: str) -> str:
        return self.display_forms.get(key) or self.default_form(key)


def lexicon_arrays(bundle: Bundle) -> Arrays:
    words: list[str] = []
    display_forms: dict[str, str] = {}
    numbers = []
    with bundle.reading(LEXICON):
        for block_words, *counts, displays in map(_columns, _blocks(bundle.text(LEXICON))):
            words += block_words
            numbers.append(np.array([_numbers(c, len(block_words)) for c in counts], np.int32))
            display_forms |= {
                word: form for word, form in zip(block_words, displays, strict=True) if form
            }
    in_corpus, per_billion, marks = np.hstack([*numbers, np.zeros((3, 1), np.int32)])
    return {
        **word_arrays(words),
        "counts": in_corpus.copy(),
        "per_billion": per_billion.copy(),
        "marks": marks.astype(np.uint8),
        "display_forms": np.frombuffer(json.dumps(display_forms).encode(), np.uint8),
    }


def read_offensive_words(bundle: Bundle) -> frozenset[str]:
    return frozenset(bundle.text(OFFENSIVE_WORDS).splitlines())


def read_top_words(bundle: Bundle) -> tuple[list[str], NDArray[np.int64]]:
    """Return the tokens that the network predicts, in the order of their ids, with their corpus
    counts.
    """
    return _counted_words(bundle, TOP_WORDS, _MAX_COUNT)


def read_english_words(bundle: Bundle) -> tuple[list[str], NDArray[np.int64]]:
    """Return a detector's English words, sorted, and their counts."""
    return _counted_words(bundle, ENGLISH_WORDS, np.inf)


def read_whole_words(bundle: Bundle) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """Return the words that are one piece to a BERT, with their corpus counts and their pieces'
    ids.
    """
    with bundle.reading(WHOLE_WORDS):
        words, counts, ids = _columns(bundle.text(WHOLE_WORDS))
        return words, _numbers(counts, len(words)), _numbers(ids, len(words))


def _counted_words(bundle: Bundle, name: str, limit: float) -> tuple[list[str], NDArray[np.int64]]:
    with bundle.reading(name):
        words, counts = _columns(bundle.text(name))
        return words, _numbers(counts, len(words), limit)


def _blocks(table: str) -> Iterator[str]:
    """Cut a table into blocks, each with the header, so that parsing needs little memory."""
    start = table.index("\n") + 1
    header = table[:start]
    while start < len(table):
        end = table.find("\n", start + _BLOCK_SIZE) + 1 or len(table)
        yield header + table[start:end]
        start = end


def _columns(table: str) -> list[list[str]]:
    width = table.count("\t", 0, table.index("\n")) + 1
    cells = table.removesuffix("\n").replace("\n", "\t").split("\t")
    return [cells[width + column :: width] for column in range(width)]


def _numbers(cells: Sequence[str], size: int, limit: float = _MAX_COUNT) -> NDArray[np.int64]:
    numbers = np.fromstring(" ".join(cells), np.int64, sep=" ")  # four times as fast as int()
    check_array("counts", numbers, (size,), 0, limit)
    return numbers
