"""Train a ranker: a small network that picks the true one among an example's candidates."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np

from lafz.common.arrays import Floats
from lafz_training.data.batches import Batch
from lafz_training.export.small_networks import export_ranker
from lafz_training.loop import train
from lafz_training.networks.ranker import Ranker
from lafz_training.sections import OptimiserRecipe
from lafz_training.toolkit import KernelRanker

_ROWS = 256
_OPTIMISER = OptimiserRecipe(
    name="adamw", learning_rate=0.01, weight_decay=0.05, warmup=0.05, cooldown=0.7
)


class Example(NamedTuple):
    features: Floats  # a row for each candidate
    truth: int
    weight: float = 1.0  # how much of what the ranker will meet it stands for


def fit_ranker(
    examples: Sequence[Example], path: Path, *, steps: int, seed: int, has_prior: bool = False
) -> KernelRanker:
    """Train and export a ranker.

    With `has_prior`, it learns to correct the first feature, a logit.
    """
    keras.utils.set_random_seed(seed)
    rows = np.concatenate([example.features for example in examples])
    lengths = np.array([len(example.features) for example in examples])
    starts, positions = lengths.cumsum() - lengths, np.arange(lengths.max())
    truths = np.array([example.truth for example in examples], np.int32)
    probabilities = np.array([example.weight for example in examples])
    probabilities /= probabilities.sum()
    model = Ranker(rows, has_prior)

    def batch_at(step: int) -> Batch:
        chosen = np.random.default_rng([seed, step]).choice(
            len(probabilities), _ROWS, p=probabilities
        )
        return {
            "features": rows.take(starts[chosen, None] + positions, axis=0, mode="wrap"),
            "present": positions < lengths[chosen, None],
            "truths": truths[chosen],
        }

    train(
        model,
        batch_at,
        dict,
        title=path.stem,
        steps=steps,
        optimiser=_OPTIMISER,
        checkpoint=None,  # it trains in seconds
        checkpoint_every=steps,
    )
    return export_ranker(model, examples[-1].features, path)
