"""Batches for the language model. Each is a function of the seed and the step alone."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.text.alphabet import PADDING
from lafz.text.scripts import is_word_in
from lafz.text.tokens import UNKNOWN_ID
from lafz_training.data.corpus import Corpus
from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.files import DataError
from lafz_training.data.negatives import Negatives
from lafz_training.data.one_shape import in_one_shape
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.recipe import LearnerRecipe, Recipe

Batch = dict[str, Any]
Ids = NDArray[np.int32]

_LENGTH_GROUPS = 4
_GROUP_MULTIPLE = 32  # few distinct shapes, so that compiled kernels are reused


class EncodedCorpus:
    """A corpus in one vocabulary's ids."""

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.keys, self.stream = corpus.keys, corpus.stream
        self.word_ids = vocabulary.word_ids(corpus.keys)
        self.spellings = vocabulary.alphabet.encode(corpus.keys)
        self.is_native = np.array([is_word_in(key, vocabulary.script) for key in corpus.keys])

    def runs(self, starts: NDArray[np.int64], length: int) -> tuple[Ids, Ids]:
        """The tokens read and the tokens to predict, a row for each start."""
        tokens = self.stream[starts[:, None] + np.arange(length + 1)]
        return tokens[:, :-1], tokens[:, 1:]

    def clean_batch(self, read: Ids, targets: Ids) -> Batch:
        distinct, words = np.unique(read, return_inverse=True)
        return {
            "spellings": (self.spellings[distinct],),
            "words": words.astype(np.int32),
            "word_ids": self.word_ids[read],
            "targets": self.word_ids[targets],
        }


class TrainingBatches:
    def __init__(
        self, corpus: EncodedCorpus, vocabulary: Vocabulary, misspeller: Misspeller, recipe: Recipe
    ) -> None:
        self._corpus, self._misspeller = corpus, misspeller
        self._alphabet = vocabulary.alphabet
        self._recipe, self._seed = recipe.training, recipe.seed
        self._learner = recipe.learner
        self._rows_an_epoch = (len(corpus.stream) - 1) // self._recipe.row_length - 1
        if self._rows_an_epoch < self._recipe.rows:
            raise DataError(f"The corpus has {len(corpus.stream)} tokens, less than one batch.")
        self._steps_an_epoch = self._rows_an_epoch // self._recipe.rows
        self.steps = max(1, round(self._recipe.epochs * self._steps_an_epoch))
        self._epoch = -1

        self.target_counts = 1 + np.bincount(
            corpus.word_ids[corpus.stream], minlength=len(vocabulary.top_words)
        )
        self.log_frequencies = np.log(self.target_counts / self.target_counts.sum())
        self._negatives = Negatives(self.target_counts, self._recipe.sampled_words)
        native_top = np.flatnonzero(corpus.is_native & (corpus.word_ids != UNKNOWN_ID))
        self._alphabetical = np.array(sorted(native_top, key=corpus.keys.__getitem__))

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self._seed, 1, step])
        read, targets = self._corpus.runs(self._starts(step), self._recipe.row_length)
        meant = self._words_to_misspell(read, rng)
        distinct = np.union1d(read, meant)
        typing = random.Random(int(rng.integers(2**63)))
        errors = [self._misspeller.misspell(self._corpus.keys[key], typing) for key in meant]
        spellings = np.vstack([self._corpus.spellings[distinct], self._alphabet.encode(errors)])
        groups, index = group_by_length(spellings, self._learner)

        words = np.searchsorted(distinct, read)
        error_of = np.full(len(distinct), -1)
        error_of[np.searchsorted(distinct, meant)] = len(distinct) + np.arange(len(meant))
        noisy = (error_of[words] >= 0) & (rng.random(read.shape) < self._recipe.noise)
        unlisted = noisy | (rng.random(read.shape) < self._recipe.word_dropout)
        batch: Batch = {
            "spellings": groups,
            "words": index[np.where(noisy, error_of[words], words)],
            "word_ids": np.where(unlisted, np.int32(UNKNOWN_ID), self._corpus.word_ids[read]),
            "targets": self._corpus.word_ids[targets],
        }
        if self._recipe.contrastive_weight:
            rivals = np.intersect1d(distinct, self._alphabetical)
            batch["rivals"] = index[np.searchsorted(distinct, rivals)]
            batch["misspelt"] = index[len(distinct) :]
            batch["meant"] = np.searchsorted(rivals, meant).astype(np.int32)
        return batch | self._negatives.draw(rng)

    def in_one_shape(self, step: int) -> Batch:
        return in_one_shape(self[step], self._alphabet.width, self._recipe.misspelt_words)

    def _starts(self, step: int) -> NDArray[np.int64]:
        epoch, index = divmod(step, self._steps_an_epoch)
        rows, length = self._recipe.rows, self._recipe.row_length
        if epoch != self._epoch:
            rng = np.random.default_rng([self._seed, 0, epoch])
            self._order = rng.permutation(self._rows_an_epoch) * length + rng.integers(length)
            self._epoch = epoch
        return self._order[index * rows : (index + 1) * rows]

    def _words_to_misspell(self, read: Ids, rng: np.random.Generator) -> NDArray[np.int64]:
        """Half are top words of the batch, for noisy reading. Half are alphabetical neighbours
        from the whole list, so that the contrastive loss must tell close inflections apart."""
        half = self._recipe.misspelt_words // 2
        present = rng.permutation(np.intersect1d(read, self._alphabetical))[:half]
        firsts = rng.integers(len(self._alphabetical), size=half // 4)
        neighbours = self._alphabetical.take(firsts[:, None] + np.arange(4), mode="wrap")
        return np.union1d(present, neighbours)


def group_by_length(spellings: Ids, learner: LearnerRecipe) -> tuple[Sequence[Ids], Ids]:
    """Equal groups, each cut to its longest word, and where each spelling went."""
    # Batch norm needs all words in one group, or its statistics would depend on length.
    count = 1 if learner.batch_norm else _LENGTH_GROUPS
    lengths = (spellings != PADDING).sum(1)
    order = np.argsort(lengths, kind="stable")
    spare = -len(order) % (count * _GROUP_MULTIPLE)
    padded = np.concatenate([np.resize(order, spare), order]) if count > 1 else order
    groups = tuple(_trimmed(spellings[part]) for part in np.split(padded, count))
    return groups, (np.argsort(order) + len(padded) - len(order)).astype(np.int32)


def _trimmed(rows: NDArray[np.int32]) -> NDArray[np.int32]:
    """Cut the rows to the length of the longest word among them."""
    return rows[:, : (rows != PADDING).any(0).sum()]
