"""The Terminal Coordinator: a run of word vectors in, a state after each word out."""

from collections.abc import Sequence

import keras
from keras import ops

from lafz_training.networks.convolution import Activation, Convolution, Tensor
from lafz_training.networks.softmax import rows
from lafz_training.recipe import CoordinatorRecipe

# The word table starts small, to suit the output layer; this brings it up to a CNNvec's scale.
_TABLE_SCALE = 4.0


class Branches(keras.layers.Layer):
    """Parallel stacks of convolutions, joined channel-wise and merged by one more."""

    def __init__(self, recipe: CoordinatorRecipe, name: str) -> None:
        super().__init__(name=name)
        causal = not recipe.window
        activation: Activation = "gate" if recipe.gated else "relu"
        self.branches = [
            [
                Convolution(
                    *shape,
                    name=f"branch{branch}_{depth}",
                    causal=causal,
                    batch_norm=recipe.batch_norm,
                    activation=activation,
                )
                for depth, shape in enumerate(shapes)
            ]
            for branch, shapes in enumerate(recipe.branches)
        ]
        self.merge = (
            Convolution(*recipe.merge, name="merge", causal=causal) if recipe.merge else None
        )

    def call(self, inputs: Tensor, training: bool = False) -> Tensor:
        outputs = []
        for branch in self.branches:
            features = inputs
            for convolution in branch:
                features = convolution(features, training=training)
            outputs.append(features)
        joined = ops.concatenate(outputs, -1)
        return joined if self.merge is None else self.merge(joined)

    def at_ends(self, windows: Tensor, mask: Tensor) -> Tensor:
        """Return the output at the end of each window.

        An absent token is zeros in both arguments.
        """
        assert self.merge
        widest, outputs = max(map(_reach, self.branches)), []
        for branch in self.branches:
            features = windows[:, first:] if (first := widest - _reach(branch)) else windows
            for depth, convolution in enumerate(branch):
                if depth and convolution.size > 1:
                    features *= mask[:, first:]
                features = convolution.unpadded(features)
                first += convolution.size - 1
            outputs.append(features)
        joined = ops.concatenate(outputs, -1)
        return self.merge.unpadded(joined * mask[:, widest:] if self.merge.size > 1 else joined)


def _reach(branch: list[Convolution]) -> int:
    return sum(convolution.size - 1 for convolution in branch)


class RmsNorm(keras.layers.Layer):
    """RMS normalisation. Keras's layer casts to float32 and back, which is slower."""

    def build(self, input_shape: tuple[int, ...]) -> None:
        self.scale = self.add_weight(input_shape[-1:], "ones", name="scale")

    def call(self, inputs: Tensor) -> Tensor:
        power = ops.mean(inputs * inputs, axis=-1, keepdims=True)
        return inputs * ops.rsqrt(power + 1e-6) * self.scale


class TerminalCoordinator(keras.layers.Layer):
    """The sequence model. A state sees only its word and earlier ones, so right padding is safe."""

    def __init__(self, recipe: CoordinatorRecipe) -> None:
        super().__init__(name="coordinator")
        self.window, self.stages = recipe.window, recipe.stages
        self.dropout = keras.layers.Dropout(recipe.dropout, name="dropout")
        self.blocks = [Branches(recipe, f"block{i}") for i in range(recipe.residual_blocks or 1)]
        self.dense = [
            keras.layers.Dense(size, "relu", name=f"dense{i}")
            for i, size in enumerate(recipe.dense)
        ]
        self.entry = None
        if recipe.residual_blocks:
            self.entry = keras.layers.Dense(recipe.state_size, name="entry")
            self.norms = [RmsNorm(name=f"norm{i}") for i in range(recipe.residual_blocks + 1)]

    def call(self, cnnvecs: Tensor, word_vectors: Tensor = None, training: bool = False) -> Tensor:
        if self.entry is None:
            return self._read_windows(cnnvecs, training)
        states = self._enter(cnnvecs, word_vectors)
        for block, norm in zip(self.blocks, self.norms, strict=False):
            states += self.dropout(block(norm(states), training=training), training=training)
        return self.norms[-1](states)

    def in_stages(self, cnnvecs: Tensor, word_vectors: Tensor, stages: Sequence[Tensor]) -> Tensor:
        """The state at the end of each of the last stage's windows, as the service asks."""
        if self.entry is None:
            return self._read_each(rows(after_nothing(cnnvecs), stages[0]), training=False)
        states = self._enter(cnnvecs, word_vectors)
        for block, norm, windows in zip(self.blocks, self.norms, stages, strict=False):
            states, mask = after_nothing(states), ops.cast(windows > 0, states.dtype)[..., None]
            change = block.at_ends(rows(norm(states), windows), mask)
            states = rows(states, windows[:, -1]) + change
        return self.norms[-1](states)

    def _enter(self, cnnvecs: Tensor, word_vectors: Tensor) -> Tensor:
        assert self.entry
        states = self.entry(cnnvecs)
        if word_vectors is None:
            return states
        return states + _TABLE_SCALE * ops.cast(word_vectors, self.compute_dtype)

    def _read_windows(self, cnnvecs: Tensor, training: bool) -> Tensor:
        """Read as the paper does: convolve each target's window, flatten it, and apply dense
        layers.
        """
        length = ops.shape(cnnvecs)[1]
        padded = ops.pad(cnnvecs, [[0, 0], [self.window - 1, 0], [0, 0]])
        windows = ops.stack([padded[:, i : i + length] for i in range(self.window)], axis=2)
        states = self._read_each(
            ops.reshape(windows, (-1, self.window, cnnvecs.shape[-1])), training
        )
        return ops.reshape(states, (-1, length, states.shape[-1]))

    def _read_each(self, windows: Tensor, training: bool) -> Tensor:
        features = self.blocks[0](windows, training=training)
        states = ops.reshape(features, (-1, self.window * features.shape[-1]))
        for dense in self.dense:
            states = self.dropout(dense(states), training=training)
        return states


def after_nothing(states: Tensor) -> Tensor:
    """Prepend a row of zeros, which a window's cell selects when it has no token."""
    return ops.pad(states, [[1, 0], [0, 0]])
