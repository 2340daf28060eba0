"""From a BERT's recipe and materials to a finished bundle."""

from pathlib import Path

import numpy as np
from keras import ops

from lafz.bundles.manifest import (
    MASK_FILLER,
    OFFENSIVE_WORDS,
    TOKENIZER,
    WHOLE_WORDS,
    Encoder,
    Manifest,
)
from lafz.text.pieces import encoder_inputs
from lafz_training.bert.fine_tuning import encode_texts, fine_tune_encoder
from lafz_training.bert.materials import BertMaterials
from lafz_training.bert.pretraining import pretrain_encoder, pretraining_scores
from lafz_training.bert.recipe import BertRecipe
from lafz_training.export.draft import Draft, check_destination, drafting, new_manifest
from lafz_training.export.graphs import Inputs, export_graph
from lafz_training.fitting.stages import add_blends
from lafz_training.networks.classifier import EncoderClassifier
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.masked_model import MaskedModel


def build_bert_bundle(
    recipe: BertRecipe, materials: BertMaterials, work: Path, destination: Path
) -> Manifest:
    """Whatever `work` holds of an earlier run is resumed."""
    check_destination(destination)
    pieces = materials.pieces
    pretrained = pretrain_encoder(recipe, materials, work)
    classifiers = {
        name: fine_tune_encoder(recipe, pieces, pretrained, task, work / f"classifier-{name}.npz")
        for name, task in materials.tasks.items()
    }
    manifest = new_manifest(
        recipe,
        script=materials.script,
        architecture=materials.source.architecture,
        jobs=["fill-mask"],
        encoder=Encoder(window=recipe.training.row_length, controls=pieces.controls),
    )
    with drafting(destination, manifest) as draft:
        _write_words(draft, materials)
        # Export works on float32 copies, whatever the precision of training.
        model = MaskedModel(pretrained.shape)
        model.set_weights(pretrained.get_weights())
        _export_filler(model, recipe, materials, draft.folder / MASK_FILLER)
        draft.set_scores(pretraining_scores(model, recipe, materials))
        for name, task in materials.tasks.items():
            classifier = EncoderClassifier(MaskedModel(model.shape), len(task.labels), dropout=0)
            classifier.set_weights(classifiers[name].get_weights())
            _export_classifier(classifier, recipe, materials, draft.task_graph(name))
            draft.add_task(name, task.labels, {}, recipe.tasks[name].source)
        add_blends(draft, materials.tasks)
    return draft.manifest


def _write_words(draft: Draft, materials: BertMaterials) -> None:
    counts = materials.corpus.counts
    rows = [(word, counts[word], piece) for word, piece in materials.words.items()]
    draft.write_table(WHOLE_WORDS, ("word", "count", "piece"), rows)
    draft.write_text(TOKENIZER, materials.tokenizer.to_str())
    draft.write_text(OFFENSIVE_WORDS, "\n".join(materials.offensive))


def _export_filler(
    model: MaskedModel, recipe: BertRecipe, materials: BertMaterials, path: Path
) -> None:
    def log_probabilities(places: Tensor, **batch: Tensor) -> Tensor:
        return ops.log_softmax(model.piece_logits(model.states(batch), places))

    samples: list[Inputs] = []
    for texts in _sample_texts(recipe, materials):
        masked = [materials.pieces.round_mask(t, t, recipe.training.row_length) for t in texts]
        batch = encoder_inputs([row for row, _ in masked])
        places = [i * batch["ids"].shape[1] + place for i, (_, place) in enumerate(masked)]
        samples.append({**batch, "places": np.array(places, np.int32)})
    export_graph(model, log_probabilities, samples, path)


def _export_classifier(
    model: EncoderClassifier, recipe: BertRecipe, materials: BertMaterials, path: Path
) -> None:
    samples = [encode_texts(recipe, materials.pieces, t) for t in _sample_texts(recipe, materials)]
    export_graph(model, lambda **batch: model.logits(batch), samples, path)


def _sample_texts(recipe: BertRecipe, materials: BertMaterials) -> list[list[list[str]]]:
    """The smallest batch, and one with padding and a text that is longer than a window."""
    keys = [materials.dev.keys[key] for key in materials.dev.stream[:1000]]
    return [[[]], [keys[: 2 * recipe.training.row_length], keys[-3:]]]
