"""Train a language model on a corpus."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from lafz.bundles.manifest import Scores
from lafz.text.tokens import UNKNOWN_ID
from lafz_training.checkpoint import Checkpoint, weights_digest
from lafz_training.data.batches import EncodedCorpus, TrainingBatches
from lafz_training.data.one_shape import in_one_shape
from lafz_training.data.read_ahead import BatchAt, reading_ahead
from lafz_training.dataset import Dataset
from lafz_training.loop import precision, train
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe

Weights = Sequence[NDArray[np.float32]]

# JAX is for a GPU, which is fast only on a compiled step and batches that are ready.
UNDER_JAX = keras.backend.backend() == "jax"

_DEV_ROWS = 256
_DEV_ROWS_PER_BATCH = 16


def pretrain(recipe: Recipe, dataset: Dataset, work: Path, start: Weights = ()) -> LanguageModel:
    """The trained model. A finished run in `work` is only read back."""
    keras.utils.set_random_seed(recipe.seed)
    vocabulary = dataset.vocabulary
    corpus = EncodedCorpus(dataset.network_text, vocabulary)
    batches = TrainingBatches(corpus, vocabulary, dataset.misspeller, recipe)
    with precision(recipe.training.bfloat16):
        model = LanguageModel(recipe, len(vocabulary.alphabet), len(vocabulary.top_words))
    model.word_bias.assign(batches.log_frequencies)
    dev = EncodedCorpus(dataset.dev, vocabulary)
    settings = recipe.model_dump(
        include={"seed", "vocabulary", "learner", "coordinator", "training"},
        exclude={"training": {"checkpoint_every"}},
    )
    settings |= {"corpus": dataset.network_text.digest(), "start": None}
    if start:
        settings["start"] = weights_digest(start)
        model.set_weights(start)
        if recipe.training.self_normalising:
            # Centre the logits. No probability changes, and self-normalising then has less to
            # correct.
            model.word_bias.assign_sub(ops.mean(model.log_sums(model.read(batches[0])[1])))
    with feeding(batches) as batch_at:
        train(
            model,
            batch_at,
            lambda: dev_scores(model, dev, recipe.training.row_length),
            title=recipe.name,
            steps=batches.steps,
            optimiser=recipe.training.optimiser,
            checkpoint=Checkpoint(work / "language-model.npz", settings),
            checkpoint_every=recipe.training.checkpoint_every,
            compiled=UNDER_JAX,
        )
    return model


def feeding(batches: TrainingBatches) -> AbstractContextManager[BatchAt]:
    return reading_ahead(batches.in_one_shape) if UNDER_JAX else nullcontext(batches.__getitem__)


def dev_scores(model: LanguageModel, dev: EncodedCorpus, row_length: int) -> Scores:
    """Perplexity covers every token, with all words outside the top list as one class.

    Accuracy covers the words of the model's script, and counts those outside the list as misses.
    """
    row_length = min(row_length, len(dev.stream) - 1)
    starts = np.arange(0, len(dev.stream) - row_length, row_length)
    starts = np.random.default_rng(0).permutation(starts)[:_DEV_ROWS]
    offered = np.zeros(model.word_bias.shape[0], bool)
    offered[dev.word_ids[dev.is_native]] = True
    offered[UNKNOWN_ID] = False
    losses, hits, log_sums = [], [], []
    for first in range(0, len(starts), _DEV_ROWS_PER_BATCH):
        read, targets = dev.runs(starts[first : first + _DEV_ROWS_PER_BATCH], row_length)
        batch = dev.clean_batch(read, targets)
        _, states = model.read(in_one_shape(batch, dev.spellings.shape[1]) if UNDER_JAX else batch)
        scores = ops.convert_to_numpy(model.log_probabilities(states)).reshape(targets.size, -1)
        log_sums.append(ops.convert_to_numpy(model.log_sums(states)).ravel())
        ids = dev.word_ids[targets.ravel()]
        right = scores[np.arange(len(ids)), ids]
        ahead = ((scores > right[:, None]) & offered).sum(1)
        losses.append(-right)
        hits.append(((ahead < 3) & (ids != UNKNOWN_ID))[dev.is_native[targets.ravel()]])
    return {
        "dev_perplexity": float(np.exp(np.concatenate(losses).mean())),
        "dev_top3": 100 * float(np.concatenate(hits).mean()),
        "dev_normaliser_error": float(np.abs(np.concatenate(log_sums)).mean()),
    }
