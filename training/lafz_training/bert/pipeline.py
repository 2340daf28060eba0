"""From a BERT's recipe and data set to a finished bundle."""

from pathlib import Path

import numpy as np
from keras import ops

from lafz.bundles.components import OFFENSIVE_WORDS, TOKENIZER, WHOLE_WORDS, SubwordsConfig
from lafz.bundles.manifest import Manifest
from lafz.text.pieces import encoder_inputs
from lafz_training.bert.dataset import BertDataset
from lafz_training.bert.fine_tuning import encode_texts, fine_tune_encoder
from lafz_training.bert.pretraining import pretrain_encoder, pretraining_scores
from lafz_training.bert.recipe import BertRecipe
from lafz_training.data.labelled import LabelledTask
from lafz_training.export.bundling import add_classifiers, in_float32
from lafz_training.export.draft import Draft, check_destination, drafting, new_manifest
from lafz_training.export.graphs import Inputs, export_graph
from lafz_training.networks.classifier import EncoderClassifier
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.masked_model import MaskedModel
from lafz_training.toolkit import MASK_FILLER, MaskedModelConfig


def build_bert_bundle(
    recipe: BertRecipe, dataset: BertDataset, work: Path, destination: Path
) -> Manifest:
    """Train and export a BERT. A run whose checkpoints are in `work` is resumed."""
    check_destination(destination)
    pretrained = pretrain_encoder(recipe, dataset, work)

    def make_classifier(task: LabelledTask, checkpoint: Path, graph: Path) -> None:
        trained = fine_tune_encoder(recipe, dataset.pieces, pretrained, task, checkpoint)
        new = EncoderClassifier(MaskedModel(pretrained.shape), len(task.labels), dropout=0)
        _export_classifier(in_float32(trained, new), recipe, dataset, graph)

    manifest = new_manifest(
        recipe,
        script=dataset.script,
        normal_form=dataset.normal_form,
        architecture=dataset.source.architecture,
    )
    with drafting(destination, manifest) as draft:
        _add_subwords(draft, recipe, dataset)
        model = in_float32(pretrained, MaskedModel(pretrained.shape))
        _export_filler(model, recipe, dataset, draft.folder / MASK_FILLER)
        draft.add_component(MaskedModelConfig())
        draft.set_scores(pretraining_scores(model, recipe, dataset))
        add_classifiers(draft, recipe, dataset.tasks, work, make_classifier)
    return draft.manifest


def _add_subwords(draft: Draft, recipe: BertRecipe, dataset: BertDataset) -> None:
    counts, window = dataset.corpus.counts, recipe.training.row_length
    rows = [(word, counts[word], piece) for word, piece in dataset.words.items()]
    draft.write_table(WHOLE_WORDS, ("word", "count", "piece"), rows)
    draft.write_text(TOKENIZER, dataset.tokenizer.to_str())
    draft.write_text(OFFENSIVE_WORDS, "\n".join(dataset.offensive))
    draft.add_component(SubwordsConfig(window=window, controls=dataset.pieces.controls))


def _export_filler(
    model: MaskedModel, recipe: BertRecipe, dataset: BertDataset, path: Path
) -> None:
    # The stored graph's input for the masks' positions is named after this parameter.
    def log_probabilities(places: Tensor, **batch: Tensor) -> Tensor:
        return ops.log_softmax(model.piece_logits(model.states(batch), places))

    samples: list[Inputs] = []
    for texts in _sample_texts(recipe, dataset):
        masked = [dataset.pieces.round_mask(t, t, recipe.training.row_length) for t in texts]
        batch = encoder_inputs([row for row, _ in masked])
        positions = [i * batch["ids"].shape[1] + index for i, (_, index) in enumerate(masked)]
        samples.append({**batch, "places": np.array(positions, np.int32)})
    export_graph(model, log_probabilities, samples, path)


def _export_classifier(
    model: EncoderClassifier, recipe: BertRecipe, dataset: BertDataset, path: Path
) -> None:
    samples = [encode_texts(recipe, dataset.pieces, t) for t in _sample_texts(recipe, dataset)]
    export_graph(model, lambda **batch: model.logits(batch), samples, path)


def _sample_texts(recipe: BertRecipe, dataset: BertDataset) -> list[list[list[str]]]:
    """The smallest batch, and one with padding and a text that is longer than a window."""
    keys = [dataset.dev.keys[key] for key in dataset.dev.stream[:1000]]
    return [[[]], [keys[: 2 * recipe.training.row_length], keys[-3:]]]
