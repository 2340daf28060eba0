"""Train the ranker that weighs a doubtful word against its candidates."""

from collections.abc import Sequence

import keras
import numpy as np
from keras import ops

from lafz.bundles.manifest import Scores
from lafz.jobs.spelling.features import NOT_FOUND
from lafz_training.data.batches import Batch
from lafz_training.loop import train
from lafz_training.networks.ranker import Ranker
from lafz_training.recipe import OptimiserRecipe, Recipe
from lafz_training.spelling.examples import Example

_ROWS = 256
_OPTIMISER = OptimiserRecipe(
    name="adamw", learning_rate=0.01, weight_decay=0.05, warmup=0.05, cooldown=0.7
)


def train_ranker(examples: Sequence[Example], dev: Sequence[Example], recipe: Recipe) -> Ranker:
    keras.utils.set_random_seed(recipe.seed)
    table = _pad(examples)
    chances = np.array([example.weight for example in examples])
    chances /= chances.sum()
    model = Ranker(table["features"][table["present"]])

    def batch_at(step: int) -> Batch:
        chosen = np.random.default_rng([recipe.seed, step]).choice(len(chances), _ROWS, p=chances)
        return {name: column[chosen] for name, column in table.items()}

    train(
        model,
        batch_at,
        lambda: _scores(model, _pad(dev)) if dev else {},
        title="spelling-ranker",
        steps=recipe.spelling.steps,
        optimiser=_OPTIMISER,
        checkpoint=None,  # it trains in seconds
        checkpoint_every=recipe.training.checkpoint_every,
    )
    return model


def _pad(examples: Sequence[Example]) -> Batch:
    lengths = np.array([len(example.features) for example in examples])
    present = np.arange(lengths.max()) < lengths[:, None]
    rows = np.concatenate([example.features for example in examples])
    features = np.zeros((*present.shape, rows.shape[1]), np.float32)
    features[present] = rows
    truths = np.array([example.truth for example in examples], np.int32)
    return {"features": features, "present": present, "truths": truths}


def _scores(model: Ranker, dev: Batch) -> Scores:
    return {
        "dev_loss": float(ops.convert_to_numpy(model(dev))),
        "dev_among_candidates": 100 * float(np.mean(dev["truths"] != NOT_FOUND)),
    }
