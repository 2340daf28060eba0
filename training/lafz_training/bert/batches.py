"""Batches for MLM and NSP. Each is a function of the seed and the step alone."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.text.pieces import Pieces
from lafz_training.bert.passages import Example, Passages
from lafz_training.bert.recipe import MaskedTrainingRecipe
from lafz_training.data.batches import Batch
from lafz_training.data.negatives import Negatives

Row = list[Example]

_SHOWN_AS_MASK = 0.8  # of the masked pieces, as in BERT; the rest are half random, half unchanged
_SHORTEST_PAIR = 5


class MaskedBatches:
    """Texts are packed into rows, so that no time goes on padding. Every pass masks anew."""

    def __init__(
        self, passages: Passages, pieces: Pieces, recipe: MaskedTrainingRecipe, seed: int
    ) -> None:
        self._passages, self._pieces, self._recipe, self._seed = passages, pieces, recipe, seed
        counts = 1 + np.bincount(passages.ids, minlength=len(pieces))
        self._negatives = Negatives(counts, recipe.sampled_pieces)
        self._epoch, self._rows = 0, self._plan(0)
        self.steps_an_epoch = math.ceil(len(self._rows) / recipe.rows)

    def __getitem__(self, step: int) -> Batch:
        return self.masked_anew(step, 0)

    def masked_anew(self, step: int, attempt: int) -> Batch:
        """The texts of a step. Each `attempt` masks other pieces of them."""
        epoch, index = divmod(step, self.steps_an_epoch)
        if epoch != self._epoch:
            self._epoch, self._rows = epoch, self._plan(epoch)
        count = self._recipe.rows
        rows = [self._rows[(index * count + i) % len(self._rows)] for i in range(count)]
        rng = np.random.default_rng([self._seed, 1, step, attempt])
        batch, positions = self._lay_out(rows)
        return batch | self._mask(batch["ids"], positions, rng) | self._negatives.draw(rng)

    def _plan(self, epoch: int) -> list[Row]:
        rng = np.random.default_rng([self._seed, 0, epoch])
        examples = self._passages.examples(self._recipe.paired, rng)
        rows = pack([examples[i] for i in rng.permutation(len(examples))], self._recipe.row_length)
        return [rows[i] for i in rng.permutation(len(rows))]

    def _lay_out(self, rows: Sequence[Row]) -> tuple[Batch, NDArray[np.intp]]:
        """The unmasked rows, and where in the corpus each piece came from; -1 if it did not."""
        length, controls = self._recipe.row_length, self._pieces.controls
        ids, positions, segments, texts = np.zeros((4, len(rows) * length), np.int32)
        indices = np.full(len(ids), -1)
        pairs, swapped = [], []
        for number, row in enumerate(rows):
            index = number * length
            for text, example in enumerate(row, 1):
                whole = slice(index, index + example.length)
                ids[whole], ids[index] = controls.separator, controls.first
                positions[whole], texts[whole] = np.arange(example.length), text
                middle = index + 1 + example.first[1] - example.first[0]
                indices[index + 1 : middle] = np.arange(*example.first)
                if example.second:
                    indices[middle + 1 : whole.stop - 1] = np.arange(*example.second)
                    segments[middle + 1 : whole.stop] = 1
                    pairs.append(index)
                    swapped.append(example.is_swapped)
                index = whole.stop
        ids = np.where(indices < 0, ids, self._passages.ids[indices])
        grids = {"ids": ids, "positions": positions, "segments": segments, "texts": texts}
        size = len(ids) // _SHORTEST_PAIR
        return {name: grid.reshape(len(rows), length) for name, grid in grids.items()} | {
            "pairs": _padded(pairs, size),
            "swapped": _padded(swapped, size),
            "pair_weights": self._recipe.pair_weight * _mean_weights(len(pairs), size),
        }, indices

    def _mask(
        self, ids: NDArray[np.int32], positions: NDArray[np.intp], rng: np.random.Generator
    ) -> Batch:
        inside = np.flatnonzero(positions >= 0)
        joined = (np.diff(inside, prepend=-2) == 1) & ~self._passages.starts_word[positions[inside]]
        units = np.cumsum(~(joined & self._recipe.whole_words)) - 1
        order = rng.permutation(units[-1] + 1)
        budget = math.ceil(self._recipe.masked * len(inside))
        chosen = np.isin(units, order[np.cumsum(np.bincount(units)[order]) <= budget])
        masked, draws = inside[chosen], rng.random(len(order))[units[chosen]]
        shown, targets = ids.flatten(), ids.take(masked)
        shown[masked] = np.select(
            [draws < _SHOWN_AS_MASK, draws < (1 + _SHOWN_AS_MASK) / 2],
            [self._pieces.controls.mask, rng.integers(len(self._pieces), size=len(masked))],
            targets,
        )
        size = math.ceil(self._recipe.masked * ids.size)
        return {
            "ids": shown.reshape(ids.shape),
            "masked": _padded(masked, size),
            "targets": _padded(targets, size),
            "masked_weights": _mean_weights(len(masked), size),
        }


def pack(examples: Sequence[Example], length: int) -> list[Row]:
    """Pack examples into rows. Each joins the fullest row in which it fits."""
    by_capacity: list[list[Row]] = [[] for _ in range(length + 1)]
    for example in examples:
        needed = example.length
        capacity = next(
            (capacity for capacity in range(needed, length) if by_capacity[capacity]), length
        )
        row = by_capacity[capacity].pop() if capacity < length else []
        by_capacity[capacity - needed].append([*row, example])
    return [row for rows in by_capacity for row in rows]


def _padded(values: Any, size: int) -> NDArray[np.int32]:
    """Every batch has the same shapes, so that a back end compiles its step once."""
    return np.pad(np.asarray(values, np.int32), (0, size - len(values)))


def _mean_weights(count: int, size: int) -> NDArray[np.float32]:
    return ((np.arange(size) < count) / max(count, 1)).astype(np.float32)
