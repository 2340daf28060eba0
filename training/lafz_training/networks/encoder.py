"""The Transformer encoder that BERT and RoBERTa share."""

import math
from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

from lafz_training.networks.convolution import Tensor
from lafz_training.networks.softmax import rows

_HIDDEN = -1e9  # added to the attention score of a piece of another text


@dataclass(frozen=True)
class EncoderShape:
    pieces: int
    positions: int
    segments: int
    width: int
    layers: int
    heads: int
    feed_forward: int
    epsilon: float


def initialiser() -> keras.Initializer:
    return keras.initializers.TruncatedNormal(stddev=0.02)


def dense(size: int, name: str) -> keras.layers.Dense:
    return keras.layers.Dense(size, kernel_initializer=initialiser(), name=name)


def gelu(inputs: Tensor) -> Tensor:
    """Compute the exact GELU. Keras's version exports as an Erfc node, which ONNX lacks."""
    return inputs * (0.5 + 0.5 * ops.erf(inputs * math.sqrt(0.5)))


class Norm(keras.layers.Layer):
    """Layer normalisation. Keras's layer is slower to train, and ONNX Runtime cannot fuse it."""

    def __init__(self, width: int, epsilon: float, name: str) -> None:
        super().__init__(name=name)
        self.width, self.epsilon = width, epsilon

    def build(self) -> None:
        self.scale = self.add_weight((self.width,), "ones", autocast=False, name="scale")
        self.bias = self.add_weight((self.width,), "zeros", autocast=False, name="bias")

    def call(self, inputs: Tensor) -> Tensor:
        inputs = ops.cast(inputs, "float32")
        centred = inputs - ops.mean(inputs, -1, keepdims=True)
        spread = ops.rsqrt(ops.mean(ops.square(centred), -1, keepdims=True) + self.epsilon)
        return ops.cast(centred * spread * self.scale + self.bias, self.compute_dtype)


class Block(keras.layers.Layer):
    def __init__(self, shape: EncoderShape, dropout: float, name: str) -> None:
        super().__init__(name=name)
        self.heads, self.width = shape.heads, shape.width
        self.query = dense(shape.width, "query")
        self.key = dense(shape.width, "key")
        self.value = dense(shape.width, "value")
        self.attended = dense(shape.width, "attended")
        self.attention_norm = Norm(shape.width, shape.epsilon, "attention_norm")
        self.widen = dense(shape.feed_forward, "widen")
        self.narrow = dense(shape.width, "narrow")
        self.output_norm = Norm(shape.width, shape.epsilon, "output_norm")
        self.dropout = keras.layers.Dropout(dropout, name="dropout")

    def call(self, states: Tensor, hidden: Tensor, training: bool = False) -> Tensor:
        """`states` has a line for each piece of each row, so that every product is one matrix's."""
        head_width = self.width // self.heads
        by_head = (-1, ops.shape(hidden)[-1], self.heads, head_width)
        query, key, value = (
            ops.reshape(layer(states), by_head) for layer in (self.query, self.key, self.value)
        )
        query = ops.transpose(query * head_width**-0.5, (0, 2, 1, 3))
        attention = ops.softmax(ops.matmul(query, ops.transpose(key, (0, 2, 3, 1))) + hidden)
        read = ops.matmul(attention, ops.transpose(value, (0, 2, 1, 3)))
        read = self.attended(ops.reshape(ops.transpose(read, (0, 2, 1, 3)), (-1, self.width)))
        states = self.attention_norm(states + self.dropout(read, training=training))
        change = self.narrow(gelu(self.widen(states)))
        return self.output_norm(states + self.dropout(change, training=training))


class Encoder(keras.layers.Layer):
    def __init__(self, shape: EncoderShape, dropout: float) -> None:
        super().__init__(name="encoder")
        self.shape = shape
        self.norm = Norm(shape.width, shape.epsilon, "norm")
        self.dropout = keras.layers.Dropout(dropout, name="dropout")
        self.blocks = [Block(shape, dropout, f"block{i}") for i in range(shape.layers)]

    def build(self) -> None:
        self.position_table, self.segment_table = (
            self.add_weight((size, self.shape.width), initialiser(), name=f"{name}_embedding")
            for name, size in (("position", self.shape.positions), ("segment", self.shape.segments))
        )

    def call(self, vectors: Tensor, batch: dict[str, Any], training: bool = False) -> Tensor:
        """Return a state for each piece of each row.

        A row may hold several texts, and a piece attends only to those with the same value in
        `texts`.
        """
        vectors += rows(self.position_table, batch["positions"])
        vectors += rows(self.segment_table, batch["segments"])
        states = self.norm(ops.reshape(vectors, (-1, self.shape.width)))
        states = self.dropout(states, training=training)
        texts = ops.expand_dims(batch["texts"], 1)
        apart = ops.not_equal(ops.expand_dims(texts, 2), ops.expand_dims(texts, 3))
        hidden = ops.cast(apart, self.compute_dtype) * _HIDDEN
        for block in self.blocks:
            states = block(states, hidden, training=training)
        return states
