"""Format 3 lists jobs and not components, has no spelling rules, and has other graph inputs."""

import lzma
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats
from lafz.bundles.stand_ins import Fields, Run, StandIns, StoredFiles

_RENAMED_FEATURES = {
    "outline_distance": "phonetic_distance",
    "misplaced": "real_word",
    "apart": "split",
    "recalled": "history_length",
}
_SPELLING_DEFAULTS = {
    "space_error_chance": 0.005,
    "search": {"edit_cost": 2.5, "compared": 120, "kept": 24, "margin": 1e9},
    "words_before": 6,
    "network_margin": 1e9,
    "suggest_above": 0.1,
}


def migrate(manifest: Fields, stand_ins: StandIns) -> None:
    jobs, network, encoder = manifest["jobs"], manifest.get("network"), manifest.get("encoder")
    if not isinstance(jobs, list):
        raise TypeError("jobs is no list")
    components: dict[str, Fields] = {}
    if encoder:
        components |= {"subwords": encoder, "masked_model": {}}
    else:
        components["vocabulary"] = _part(manifest["network"], "alphabet", "word_width")
    if network and "predict-next" in jobs:
        ngrams = {"back_off": 0.15, "history": 100, **manifest["ngrams"]}
        components |= {
            "language_model": _part(network, "context_words"),
            "ngrams": _part(ngrams, "order", "back_off"),
            "next_word": {"features": _renamed(ngrams["features"]), "history": ngrams["history"]},
        }
        stand_ins.graphs["coordinator.onnx"] = partial(_coordinator, network["context_words"])
        for name in ("nearest.onnx", "readout-integer.onnx", "readout-float.onnx"):
            stand_ins.graphs.setdefault(name, partial(_with_barring, name))
    if "spellcheck" in jobs:
        spelling = _SPELLING_DEFAULTS | manifest["spelling"]
        spelling.pop("context_weights", None)
        features = {name: _renamed(spelling[name]) for name in ("features", "context_features")}
        components["spelling"] = spelling | features
        stand_ins.files["spelling-rules.json.xz"] = lzma.compress(b"{}")
    manifest |= {"components": components, "normal_form": 1, "precedence": int(bool(encoder))}


def _part(fields: Fields, *names: str) -> Fields:
    return {name: fields[name] for name in names}


def _renamed(features: list[str]) -> list[str]:
    return [_RENAMED_FEATURES.get(name, name) for name in features]


def _with_barring(name: str, stored: StoredFiles, mask: Floats, **resident: Floats) -> Run:
    return stored.graph(name, barring=mask, **resident)


def _coordinator(context_words: int, stored: StoredFiles) -> Run:
    graph = stored.graph("coordinator.onnx")

    def told_the_count(**rows: NDArray[Any]) -> list[NDArray[Any]]:
        count = rows["present"].shape[1] + 1 - context_words
        width = max(count, int(rows["present"].sum(1).max()))
        trimmed = {name: values[:, -width:] for name, values in rows.items()}
        return graph(**trimmed, count=np.array(count, np.int32))

    def giving_every_state(present: Floats, **rows: NDArray[Any]) -> list[NDArray[Any]]:
        """Such a graph needs its rows padded on the right."""
        width, each = present.shape[1], np.arange(len(present))[:, None]
        places, padding = np.arange(width), (present == 0).sum(1, keepdims=True)
        moved = {name: values[each, (places + padding) % width] for name, values in rows.items()}
        return [graph(**moved)[0][each, np.maximum(places[context_words - 1 :] - padding, 0)]]

    return told_the_count if "count" in graph.inputs else giving_every_state
