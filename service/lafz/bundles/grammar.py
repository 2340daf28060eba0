"""The component that checks agreement: a tagger, and the forms that each word may take."""

from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.checks import check_array
from lafz.bundles.manifest import Config
from lafz.bundles.word_list import Arrays, word_arrays

TAGGER = "grammar-tagger.onnx"
SPELLINGS = "grammar-words.txt.xz"  # the usual spelling of each row, and then the other ones
WORD_FORMS = "grammar-forms.npz"
DESCRIPTION_IDS = 3  # a word's description begins with its own id, its ending's and its sign's

Change = Literal["gender", "number", "person", "case"]
CHANGES: tuple[Change, ...] = get_args(Change)


class GrammarConfig(Config):
    key = "grammar"

    postpositions: list[str]
    conjunctions: list[str]
    ergative: list[str]  # words after which the verb agrees with its object


class WordForms(NamedTuple):
    """Row 0 stands for any unknown word, and for no form."""

    rows: NDArray[np.int32]  # of each spelling
    descriptions: NDArray[np.int16]  # what the tagger reads of each row's word
    forms: NDArray[np.int32]  # the word's own row, and then those of its other forms
    changes: NDArray[np.uint8]  # what each form changes, as an index of CHANGES
    biases: NDArray[np.float16]  # the log-odds that a writer means each form, before any context

    def write(self, folder: Path) -> None:
        np.savez_compressed(folder / WORD_FORMS, **self._asdict())


def word_form_arrays(bundle: Bundle) -> Arrays:
    spellings = bundle.text(SPELLINGS).split("\n")
    with bundle.open(WORD_FORMS) as file, np.load(file) as stored:
        table = WordForms(**stored)
        size, shape = len(table.descriptions), table.forms.shape
        check_array("rows", table.rows, (len(spellings),), 0, size - 1)
        check_array("forms", table.forms, (size, max(2, shape[-1])), 0, size - 1)
        check_array("changes", table.changes, shape, 0, len(CHANGES) - 1)
        check_array("biases", table.biases, shape)
    # Most of a description's numbers fit into a byte, so its ids are kept apart.
    ids, numbers = np.split(table.descriptions, [DESCRIPTION_IDS], 1)
    narrow: dict[str, NDArray[np.integer]] = {"ids": ids, "numbers": numbers, "forms": table.forms}
    wide = {name: getattr(table, name) for name in ("rows", "changes", "biases")}
    return {**word_arrays(spellings), **wide, **{k: _narrowed(v) for k, v in narrow.items()}}


def _narrowed(values: NDArray[np.integer]) -> NDArray[np.integer]:
    lowest, highest = int(values.min(initial=0)), int(values.max(initial=0))
    return values.astype(np.min_scalar_type(min(lowest, -highest - 1) if lowest else highest), "C")
