"""Fill a Keras model from a Hugging Face checkpoint's tensors."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from safetensors import SafetensorError, safe_open

from lafz_training.bert.source import EncoderSource, SourceError
from lafz_training.networks.encoder import EncoderShape
from lafz_training.networks.masked_model import MaskedModel

_BLOCK = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}
_ENCODER = {
    "word_embedding": "embeddings.word_embeddings.weight",
    "encoder/position_embedding": "embeddings.position_embeddings.weight",
    "encoder/segment_embedding": "embeddings.token_type_embeddings.weight",
    "encoder/norm": "embeddings.LayerNorm",
}
_HEADS = {
    "bert": {
        "word_bias": "cls.predictions.bias",
        "transform": "cls.predictions.transform.dense",
        "transform_norm": "cls.predictions.transform.LayerNorm",
        "pooler": "pooler.dense",
        "next_sentence": "cls.seq_relationship",
    },
    "roberta": {
        "word_bias": "lm_head.bias",
        "transform": "lm_head.dense",
        "transform_norm": "lm_head.layer_norm",
        "pooler": "pooler.dense",
        "next_sentence": "cls.seq_relationship",
    },
}
_PARAMETERS = {"kernel": "weight", "scale": "weight", "bias": "bias"}


def encoder_shape(source: EncoderSource, layers: int | None = None) -> EncoderShape:
    config = source.config
    return EncoderShape(
        pieces=config.vocab_size,
        positions=source.positions,
        segments=config.type_vocab_size,
        width=config.hidden_size,
        layers=layers or config.num_hidden_layers,
        heads=config.num_attention_heads,
        feed_forward=config.intermediate_size,
        epsilon=config.layer_norm_eps,
    )


def load_weights(model: MaskedModel, source: EncoderSource) -> None:
    """Load a checkpoint's weights. A head that the checkpoint lacks stays random."""
    heads = tuple(_HEADS[source.architecture].values())
    try:
        with safe_open(source.weights(), "numpy") as file:
            stored = {_plain(name): name for name in file.keys()}  # noqa: SIM118 (no __iter__)
            for weight in model.weights:
                name = _tensor_name(weight.path.removeprefix("model/"), source)
                if name in stored:
                    values = file.get_tensor(stored[name]).astype(np.float32)
                    first = source.first_position if "position" in name else 0
                    weight.assign(values.T if weight.name == "kernel" else values[first:])
                elif not name.startswith(heads):
                    raise SourceError(f"{source.name} has no tensor {name}.")
    except (SafetensorError, ValueError) as error:
        raise SourceError(f"The weights of {source.name} cannot be used: {error}") from error


def start_from_means(model: MaskedModel, old_pieces: Mapping[int, Sequence[int]]) -> None:
    for weight in (model.word_table, model.word_bias):
        old = weight.numpy()
        new = old.copy()
        for piece, parts in old_pieces.items():
            new[piece] = old[list(parts)].mean(0)
        weight.assign(new)


def _plain(name: str) -> str:
    """Checkpoints differ in their prefix, and older ones in the names of a norm's parameters."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


def _tensor_name(path: str, source: EncoderSource) -> str:
    names = _ENCODER | _HEADS[source.architecture]
    if path in names:
        return names[path]
    layer, _, parameter = path.rpartition("/")
    if block := re.fullmatch(r"encoder/block(\d+)/(\w+)", layer):
        number = int(block[1]) % source.config.num_hidden_layers
        return f"encoder.layer.{number}.{_BLOCK[block[2]]}.{_PARAMETERS[parameter]}"
    return f"{names[layer]}.{_PARAMETERS[parameter]}"
