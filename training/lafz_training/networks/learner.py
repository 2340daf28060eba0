"""The Vocabulary Learner: a word's characters in, its CNNvec out."""

import keras
from keras import ops

from lafz.text.alphabet import PADDING
from lafz_training.networks.convolution import Convolution, Tensor
from lafz_training.recipe import LearnerRecipe

_BELOW_ANY_FEATURE = -1e4


class VocabularyLearner(keras.layers.Layer):
    """Padding is masked throughout, so a CNNvec does not depend on the width of its batch."""

    def __init__(self, recipe: LearnerRecipe, alphabet_size: int) -> None:
        super().__init__(name="learner")
        self.skip = recipe.skip
        self.size = recipe.projection or recipe.convolutions[-1][0]
        # float32: summing a common character's gradients in bfloat16 would lose most of them.
        self.characters = keras.layers.Embedding(
            alphabet_size,
            recipe.character_size,
            embeddings_initializer=keras.initializers.RandomNormal(stddev=0.5),
            dtype="float32",
            name="character_embedding",
        )
        last = len(recipe.convolutions) - 1
        self.convolutions = [
            Convolution(
                filters,
                size,
                name=f"convolution{i}",
                batch_norm=recipe.batch_norm and i < last,
                activation="relu" if i < last else None,
            )
            for i, (filters, size) in enumerate(recipe.convolutions)
        ]
        self.projection = (
            keras.layers.Dense(recipe.projection, name="projection") if recipe.projection else None
        )

    def call(self, characters: Tensor, training: bool = False) -> Tensor:
        present = ops.not_equal(characters, PADDING)
        mask = ops.cast(ops.expand_dims(present, -1), self.compute_dtype)
        layers = [ops.cast(self.characters(characters), self.compute_dtype)]
        for convolution in self.convolutions:
            layers.append(convolution(layers[-1] * mask, present=present, training=training))
        features = layers[-1] + layers[1] if self.skip else layers[-1]
        pooled = ops.max(features + (1 - mask) * _BELOW_ANY_FEATURE, axis=1)
        return ops.cast(pooled if self.projection is None else self.projection(pooled), "float32")
