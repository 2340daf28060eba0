"""Format 3 lists jobs and not components, has no spelling rules, and has other graph inputs."""

import lzma
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.migrations.graph_head import GraphHead
from lafz.bundles.stand_ins import Fields, Run, StandIns, StoredFiles
from lafz.common.arrays import Floats, Ids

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
    # These graphs have convolutions. By default cuDNN would time its algorithms for each new shape.
    stand_ins.cuda_options["cudnn_conv_algo_search"] = "HEURISTIC"
    if encoder:
        components |= {"subwords": encoder, "masked_model": {}}
    else:
        components["vocabulary"] = _part(manifest["network"], "alphabet", "word_width")
    if network and "predict-next" in jobs:
        ngrams = {"back_off": 0.15, "history": 100, **manifest["ngrams"]}
        components |= {
            "language_model": {"stages": {"count": 1, "width": network["context_words"]}},
            "ngrams": _part(ngrams, "order", "back_off"),
            "next_word": {"features": _renamed(ngrams["features"]), "history": ngrams["history"]},
        }
        stand_ins.graphs["coordinator.onnx"] = _coordinator
        stand_ins.graphs.setdefault("readout.onnx", _readout)
        stand_ins.output_head = GraphHead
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


def _readout(stored: StoredFiles, mask: Floats) -> Run:
    """The two give the same sums, but a GPU cannot multiply those integers."""
    name = "readout-float.onnx" if stored.runtime.is_gpu else "readout-integer.onnx"
    return stored.graph(name, barring=mask)


def _coordinator(stored: StoredFiles) -> Run:
    """Adapt the old graph to today's inputs. Its one stage reads whole, left-padded contexts."""
    graph = stored.graph("coordinator.onnx")

    def told_the_count(cnnvecs: Floats, word_ids: Ids, windows0: Ids) -> list[NDArray[Any]]:
        words = windows0[:, -np.count_nonzero(windows0, 1).max() :] - 1
        present, count = (words >= 0).astype(np.float32), np.array(1, np.int32)
        (states,) = graph(
            cnnvecs=cnnvecs[words], word_ids=word_ids[words], present=present, count=count
        )
        return [states[:, 0].copy()]

    def giving_every_state(cnnvecs: Floats, word_ids: Ids, windows0: Ids) -> list[NDArray[Any]]:
        """Such a graph needs its rows padded on the right."""
        width, padding = windows0.shape[1], (windows0 == 0).sum(1, keepdims=True)
        words = np.take_along_axis(windows0, (np.arange(width) + padding) % width, 1) - 1
        (states,) = graph(cnnvecs=cnnvecs[words], word_ids=word_ids[words])
        return [states[np.arange(len(words)), width - 1 - padding[:, 0]]]

    return told_the_count if "count" in graph.inputs else giving_every_state
