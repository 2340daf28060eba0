"""Train the transducer of one direction."""

import hashlib
import math
from collections import Counter
from pathlib import Path

import keras
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lafz.bundles.components import Symbols
from lafz.text.letter_stream import LABEL_HISTORY, UNFINISHED, LetterStream
from lafz_training.checkpoint import Checkpoint
from lafz_training.data.batches import Batch
from lafz_training.loop import precision, train
from lafz_training.networks.transducer import Transducer
from lafz_training.recipe import TransducerRecipe
from lafz_training.transliteration.examples import Aligned

_LABELS_OF_ANY_LETTER = 32


def symbols_of(examples: Aligned) -> Symbols:
    letters = {letter for word, _ in examples for letter in word}
    labels = {label for _, row in examples for label in row}
    return Symbols(letters="".join(sorted({*letters, UNFINISHED})), labels=sorted({*labels, ""}))


def choices_of(examples: Aligned, symbols: Symbols) -> NDArray[np.bool_]:
    """Mark the labels that each letter may write: those of its examples, and the commonest.

    An unknown letter may write any.
    """
    stream, columns = LetterStream(symbols.letters), {x: i for i, x in enumerate(symbols.labels)}
    choices = np.zeros((stream.size, len(columns)), bool)
    seen = {pair for word, row in examples for pair in zip(word, row, strict=True)}
    for letter, label in {*seen, (UNFINISHED, "")}:
        choices[stream([letter])[0], columns[label]] = True
    choices[~choices.any(1)] = True
    uses = Counter(label for _, row in examples for label in row)
    choices[:, [columns[label] for label, _ in uses.most_common(_LABELS_OF_ANY_LETTER)]] = True
    return choices


def new_transducer(recipe: TransducerRecipe, symbols: Symbols) -> Transducer:
    return Transducer(recipe, LetterStream(symbols.letters).size, len(symbols.labels))


def train_transducer(
    recipe: TransducerRecipe, examples: Aligned, seed: int, checkpoint: Path
) -> Transducer:
    """Train a transducer. If `checkpoint` holds a finished run, it is only read back."""
    keras.utils.set_random_seed(seed)
    symbols = symbols_of(examples)
    with precision(recipe.bfloat16):
        model = new_transducer(recipe, symbols)
    letters = sum(len(word) + 1 for word, _ in examples)
    digest = hashlib.sha256(repr(examples).encode()).hexdigest()
    train(
        model,
        _Batches(recipe, examples, symbols, seed).__getitem__,
        dict,
        title=checkpoint.stem,
        steps=math.ceil(recipe.epochs * letters / recipe.letters_a_batch),
        optimiser=recipe.optimiser,
        checkpoint=Checkpoint(checkpoint, {**recipe.model_dump(), "examples": digest}),
        checkpoint_every=500,
    )
    return model


class _Batches:
    """Batches of one row of words each. A batch depends only on the seed and the step."""

    def __init__(
        self, recipe: TransducerRecipe, examples: Aligned, symbols: Symbols, seed: int
    ) -> None:
        self._recipe, self._examples, self._seed = recipe, examples, seed
        self._stream = LetterStream(symbols.letters)
        self._ids = {label: i for i, label in enumerate(symbols.labels)}
        mean = np.mean([len(word) + 1 for word, _ in examples])
        self._words, self._epoch = math.ceil(recipe.letters_a_batch / mean), -1

    def __getitem__(self, step: int) -> Batch:
        size, rng = self._recipe.letters_a_batch, np.random.default_rng([self._seed, 1, step])
        epoch, first = divmod(step * self._words, len(self._examples))
        if epoch != self._epoch:
            shuffler = np.random.default_rng([self._seed, 0, epoch])
            self._epoch, self._order = epoch, shuffler.permutation(len(self._examples))
        chosen = self._order.take(range(first, first + self._words), mode="wrap").tolist()
        start, words = [len(self._ids)] * LABEL_HISTORY, []
        labels, positions = list[int](), list[int]()
        for index, (luck, share) in zip(chosen, rng.random((len(chosen), 2)).tolist(), strict=True):
            word, row = self._examples[index]
            if luck < self._recipe.unfinished_share and len(word) > 1:
                kept = 1 + int(share * (len(word) - 1))
                word, row = word[:kept] + UNFINISHED, [*row[:kept], ""]
            if len(positions) + len(word) >= size:
                break
            words.append(word)
            positions += range(len(labels), len(labels) + len(word) + 1)
            labels += [*start, *map(self._ids.__getitem__, row), 0]
        windows = sliding_window_view(np.array(labels, np.int32), LABEL_HISTORY + 1)
        cells = np.pad(windows[positions], [(0, size - len(positions)), (0, 0)])[None]
        letters = np.pad(self._stream(words), (0, size - len(positions)))[None]
        return {"letters": letters, "before": cells[..., :-1], "labels": cells[..., -1]}
