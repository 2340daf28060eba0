"""The paper's three rivals to CoCNN. Each has CoCNN's output layer, and reads the same batches."""

from typing import Literal

import keras
import numpy as np
from keras import layers, ops

from lafz.text.alphabet import PADDING
from lafz_training.networks.convolution import Convolution, Tensor
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe

_CHARACTERS_READ = 80  # about the 14 words of CoCNN's window
_CHARACTER_FILTERS = (64, 96, 128, 196)  # each halves the length
_RUN_FILTERS = 32  # times a run's length, as in Kim et al.'s character-aware model
_LONGEST_RUN = 5
_RUN_BUCKETS = 2**13
_BLOCKS, _HEADS = 2, 4


class ArmRecipe(Recipe):
    """A rival's recipe. It takes its sizes and its dropout from the tables of CoCNN's."""

    rival: Literal["character-cnn", "lstm", "transformer"] | None = None


class Arm(LanguageModel):
    def readers(self, recipe: Recipe, alphabet_size: int) -> tuple[layers.Layer, layers.Layer]:
        assert isinstance(recipe, ArmRecipe)
        match recipe.rival:
            case "character-cnn":
                return Spelling(recipe), CharacterCnn(recipe, alphabet_size)
            case "lstm":
                return PooledRuns(recipe, alphabet_size), Lstm(recipe)
            case "transformer":
                return HashedRuns(recipe), Transformer(recipe)
            case None:
                return super().readers(recipe, alphabet_size)


class Spelling(layers.Layer):
    """Leaves a word as its characters, for a model that knows nothing of words."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.width = recipe.vocabulary.word_width

    def call(self, characters: Tensor, training: bool = False) -> Tensor:
        return ops.pad(characters, [[0, 0], [0, self.width - ops.shape(characters)[1]]])


class CharacterCnn(layers.Layer):
    """The paper's CNN_Bn: convolutions with batch norm over the text's last characters."""

    def __init__(self, recipe: Recipe, alphabet_size: int) -> None:
        super().__init__()
        stack = [layers.Embedding(alphabet_size, recipe.learner.character_size)]
        for filters in _CHARACTER_FILTERS:
            stack += [
                Convolution(filters, 3, name=f"of{filters}", batch_norm=True, activation="relu"),
                layers.MaxPooling1D(2),
            ]
        stack.append(layers.Flatten())
        for size in recipe.coordinator.dense:
            stack += [layers.Dense(size, "relu"), layers.Dropout(recipe.coordinator.dropout)]
        self.stack = keras.Sequential(stack)

    def call(self, spellings: Tensor, _: Tensor = None, training: bool = False) -> Tensor:
        windows = character_windows(spellings, _CHARACTERS_READ)
        states = self.stack(ops.reshape(windows, (-1, _CHARACTERS_READ)), training=training)
        return ops.reshape(states, (-1, ops.shape(spellings)[1], states.shape[-1]))


def character_windows(spellings: Tensor, size: int) -> Tensor:
    """For each word of each row, return the `size` characters that end with that word."""
    rows = ops.shape(spellings)[0]
    present = ops.cast(ops.not_equal(spellings, PADDING), "int32")
    order = ops.argsort(1 - ops.reshape(present, (rows, -1)))  # stable
    text = ops.take_along_axis(ops.reshape(spellings, (rows, -1)), order, 1)
    positions = ops.cumsum(ops.sum(present, 2), 1)[..., None] + ops.arange(size)
    padded = ops.pad(text, [[0, 0], [size, 0]])
    return ops.reshape(
        ops.take_along_axis(padded, ops.reshape(positions, (rows, -1)), 1), (rows, -1, size)
    )


class PooledRuns(layers.Layer):
    """Encodes a word by the maxima of parallel convolutions of several sizes."""

    def __init__(self, recipe: Recipe, alphabet_size: int) -> None:
        super().__init__()
        self.characters = layers.Embedding(alphabet_size, recipe.learner.character_size)
        self.convolutions = [
            Convolution(_RUN_FILTERS * size, size, name=f"of{size}", activation="relu")
            for size in range(1, _LONGEST_RUN + 1)
        ]
        self.norm = layers.LayerNormalization()

    def call(self, characters: Tensor, training: bool = False) -> Tensor:
        mask = _mask(characters)
        letters = self.characters(characters) * mask
        pooled = [
            ops.max(layer(letters, training=training) * mask, 1) for layer in self.convolutions
        ]
        return self.norm(ops.concatenate(pooled, -1))


class Lstm(layers.Layer):
    """The paper's LSTM_CA: two layers."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        size, dropout = recipe.coordinator.state_size, recipe.coordinator.dropout
        first, second = (layers.LSTM(size, return_sequences=True) for _ in range(2))
        self.stack = keras.Sequential([first, layers.Dropout(dropout), second])

    def call(self, words: Tensor, _: Tensor = None, training: bool = False) -> Tensor:
        return self.stack(words, training=training)


class HashedRuns(layers.Layer):
    """Encodes a word as the sum of learned vectors of its character n-grams, as FastText does."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.runs = layers.Embedding(_RUN_BUCKETS, recipe.coordinator.state_size)
        self.norm = layers.LayerNormalization()

    def call(self, characters: Tensor, training: bool = False) -> Tensor:
        hashes, total = characters, 0
        for shift in range(1, _LONGEST_RUN):
            before = ops.pad(characters, [[0, 0], [shift, 0]])[:, :-shift]
            hashes = (hashes * 211 + before + 1) % _RUN_BUCKETS
            total += ops.sum(self.runs(hashes) * _mask(characters), 1)
        return self.norm(total)


class Transformer(layers.Layer):
    """Causal, with sinusoidal positions and a norm before each part of a block."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        size = recipe.coordinator.state_size
        angles = np.outer(range(recipe.training.row_length), np.geomspace(1, 1e-4, size // 2))
        self.positions = np.hstack([np.sin(angles), np.cos(angles)]).astype("float32")
        self.attentions = [
            layers.MultiHeadAttention(_HEADS, size // _HEADS) for _ in range(_BLOCKS)
        ]
        self.feeds = [
            keras.Sequential([layers.Dense(4 * size, "relu"), layers.Dense(size)])
            for _ in range(_BLOCKS)
        ]
        self.norms = [layers.LayerNormalization() for _ in range(2 * _BLOCKS + 1)]
        self.dropout = layers.Dropout(recipe.coordinator.dropout)

    def call(self, words: Tensor, _: Tensor = None, training: bool = False) -> Tensor:
        states = words + ops.convert_to_tensor(self.positions)[: ops.shape(words)[1]]
        norms = iter(self.norms)
        for attention, feed in zip(self.attentions, self.feeds, strict=True):
            normed = next(norms)(states)
            states += attention(normed, normed, use_causal_mask=True)
            states += self.dropout(feed(next(norms)(states)), training=training)
        return next(norms)(states)


def _mask(characters: Tensor) -> Tensor:
    return ops.cast(ops.not_equal(characters, PADDING), "float32")[..., None]
