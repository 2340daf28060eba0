"""Tiny seeded checkpoints in Hugging Face's layout, with English vocabularies, and a recipe."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers.pre_tokenizers import ByteLevel

PIECES, WIDTH, LAYERS, POSITIONS = 800, 32, 2, 40

RECIPE = """
name = "tiny-{architecture}"
language = "gu-Latn"

[data]
corpus = ["train.txt"]
dev = "dev.txt"
offensive_lists = ["offensive.tsv"]

[encoder]
checkpoint = "{checkpoint}"

[training]
steps = 360
rows = 96
row_length = 11
masked = 0.2
whole_words = true
paired = 0.2
sampled_pieces = 256
dropout = 0.0
compiled = false
optimiser = {{ name = "muon", learning_rate = 0.01, warmup = 0.1, cooldown = 0.3 }}

[fine_tuning]
epochs = 4
word_dropout = 0.0
optimiser = {{ name = "adamw", learning_rate = 0.002, cooldown = 0.5 }}

[tasks.mood]
train = "mood-train.tsv"
dev = "mood-dev.tsv"
"""


def write_checkpoint(folder, architecture, spread=0.05):
    folder.mkdir(parents=True)
    is_bert = architecture == "bert"
    config = {
        "model_type": architecture,
        "vocab_size": PIECES,
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 4,
        "intermediate_size": 2 * WIDTH,
        "max_position_embeddings": POSITIONS + (0 if is_bert else 2),
        "type_vocab_size": 2 if is_bert else 1,
        "layer_norm_eps": 1e-12 if is_bert else 1e-5,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (_write_word_pieces if is_bert else _write_merges)(folder)
    rng = np.random.RandomState(0)  # its stream is frozen, as the reference outputs need
    tensors = {
        name: rng.normal(name.lower().endswith("norm.weight"), spread, shape).astype(np.float32)
        for name, shape in _shapes(config).items()
    }
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return folder


def write_recipe(folder, architecture):
    checkpoint = write_checkpoint(folder / f"{architecture}-checkpoint", architecture)
    path = folder / f"{architecture}.toml"
    path.write_text(RECIPE.format(architecture=architecture, checkpoint=checkpoint.as_posix()))
    return path


def _filled(pieces, size):
    return pieces + [f"filler{i}" for i in range(size - len(pieces))]


def _write_word_pieces(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, "driver", "show"]
    pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    (folder / "vocab.txt").write_text("\n".join(_filled(pieces, PIECES)))


def _write_merges(folder):
    merges = [(word[:i], word[i]) for word in ("Ġdriver", "Ġshow") for i in range(1, len(word))]
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *sorted(ByteLevel.alphabet()), *map("".join, merges)]
    pieces = [*_filled(pieces, PIECES - 1), "<mask>"]
    (folder / "vocab.json").write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    (folder / "merges.txt").write_text(
        "#version: 0.2\n" + "\n".join(map(" ".join, merges)), "utf-8"
    )


def _shapes(config):
    base, square = config["model_type"], (WIDTH, WIDTH)
    layers = {f"{base}.embeddings.LayerNorm": (WIDTH,)}
    for i in range(LAYERS):
        block = {f"attention.self.{part}": square for part in ("query", "key", "value")} | {
            "attention.output.dense": square,
            "attention.output.LayerNorm": (WIDTH,),
            "intermediate.dense": (2 * WIDTH, WIDTH),
            "output.dense": (WIDTH, 2 * WIDTH),
            "output.LayerNorm": (WIDTH,),
        }
        layers |= {f"{base}.encoder.layer.{i}.{name}": shape for name, shape in block.items()}
    if base == "bert":
        layers |= {
            "bert.pooler.dense": square,
            "cls.predictions.transform.dense": square,
            "cls.predictions.transform.LayerNorm": (WIDTH,),
            "cls.seq_relationship": (2, WIDTH),
        }
    else:
        layers |= {"lm_head.dense": square, "lm_head.layer_norm": (WIDTH,)}
    tables = {
        "word": PIECES,
        "position": config["max_position_embeddings"],
        "token_type": config["type_vocab_size"],
    }
    return {
        **{f"{base}.embeddings.{t}_embeddings.weight": (n, WIDTH) for t, n in tables.items()},
        **{f"{name}.weight": shape for name, shape in layers.items()},
        **{f"{name}.bias": shape[:1] for name, shape in layers.items()},
        "cls.predictions.bias" if base == "bert" else "lm_head.bias": (PIECES,),
    }
