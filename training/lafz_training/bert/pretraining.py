"""Carry on a checkpoint's pretraining on a corpus."""

from pathlib import Path

import keras

from lafz.bundles.manifest import Scores
from lafz_training.bert.augmentation import old_pieces
from lafz_training.bert.batches import MaskedBatches
from lafz_training.bert.dataset import BertDataset
from lafz_training.bert.passages import Passages
from lafz_training.bert.recipe import BertRecipe, MaskedTrainingRecipe
from lafz_training.bert.scores import piece_scores, word_scores
from lafz_training.bert.weights import encoder_shape, load_weights, start_from_means
from lafz_training.checkpoint import Checkpoint
from lafz_training.data.corpus import Corpus
from lafz_training.loop import precision, train
from lafz_training.networks.masked_model import MaskedModel

_SCORED_ROWS = 8  # the batch size for scoring
_PIECES_FOR_PROGRESS = 4096
_PIECES_FOR_TRAIN_SCORES = 16_384
_PIECES_FOR_DEV_SCORES = 65_536


def pretrain_encoder(recipe: BertRecipe, dataset: BertDataset, work: Path) -> MaskedModel:
    """The trained model. A finished run in `work` is only read back."""
    keras.utils.set_random_seed(recipe.seed)
    training = recipe.training
    with precision(training.bfloat16):
        model = starting_model(recipe, dataset)
    batches = _batches(dataset.corpus, dataset, training, recipe.seed)
    settings = recipe.model_dump(
        include={"seed", "encoder", "training"},
        exclude={"training": {"checkpoint_every", "compiled"}},
    )
    settings |= {"corpus": dataset.corpus.digest(), "vocabulary": dataset.vocabulary_digest()}
    train(
        model,
        batches.__getitem__,
        lambda: _dev_piece_scores(model, dataset, training, _PIECES_FOR_PROGRESS),
        title=recipe.name,
        steps=training.steps,
        optimiser=training.optimiser,
        checkpoint=Checkpoint(work / "masked-model.npz", settings),
        checkpoint_every=training.checkpoint_every,
        compiled=training.compiled,
    )
    return model


def starting_model(recipe: BertRecipe, dataset: BertDataset) -> MaskedModel:
    source = dataset.source
    model = MaskedModel(encoder_shape(source, recipe.encoder.layers), recipe.training.dropout)
    if recipe.encoder.pretrained:
        load_weights(model, source)
        if recipe.encoder.new_pieces == "mean":
            start_from_means(model, old_pieces(source.tokenizer, dataset.tokenizer))
    return model


def pretraining_scores(model: MaskedModel, recipe: BertRecipe, dataset: BertDataset) -> Scores:
    """Train scores are for the texts of the last steps, masked anew."""
    training = recipe.training
    batches = _batches(dataset.corpus, dataset, training, recipe.seed)
    count = max(1, _PIECES_FOR_TRAIN_SCORES // (training.rows * training.row_length))
    last = (batches.masked_anew(step, 1) for step in range(training.steps)[-count:])
    return {
        "passes": training.steps / batches.steps_an_epoch,
        **piece_scores(model, last, "train"),
        **_dev_piece_scores(model, dataset, training, _PIECES_FOR_DEV_SCORES),
        **word_scores(model, dataset.dev, dataset.pieces, dataset.script),
    }


def _dev_piece_scores(
    model: MaskedModel, dataset: BertDataset, training: MaskedTrainingRecipe, pieces: int
) -> Scores:
    """Score dev text at BERT's rate of masking, with every passage paired that can be."""
    scoring = {"rows": _SCORED_ROWS, "masked": 0.15, "paired": float(training.paired > 0)}
    batches = _batches(dataset.dev, dataset, training.model_copy(update=scoring), seed=0)
    count = min(batches.steps_an_epoch, max(1, pieces // (_SCORED_ROWS * training.row_length)))
    return piece_scores(model, (batches[step] for step in range(count)), "dev")


def _batches(
    corpus: Corpus, dataset: BertDataset, training: MaskedTrainingRecipe, seed: int
) -> MaskedBatches:
    if dataset.source.architecture == "roberta":
        training = training.model_copy(update={"paired": 0.0})
    passages = Passages(corpus, dataset.pieces, training.row_length)
    return MaskedBatches(passages, dataset.pieces, training, seed)
