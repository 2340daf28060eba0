"""Format 1 has no n-grams. Fixed rules did the work of the two rankers that read them."""

import io
import lzma
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.stand_ins import Fields, Run, StandIns, StoredFiles
from lafz.common.arrays import Floats

_HISTORY_TOKENS = 50
_WORD_BOOST = 0.03  # for each use, over the root of the word's share of the corpus
_PAIR_PROBABILITY = 0.05  # for each time that the word has followed the text's last token

_NEXT_WORD_FEATURES = ["prior", "count", "uses", "uses_after_1", "prefix_chance"]
_CONTEXT_FEATURES = ["prior", "as_typed", "rest", "network_before_gain", "network_after_gain"]


def migrate(manifest: Fields, stand_ins: StandIns) -> None:
    # With no back-off, an empty table says nothing for or against a word.
    manifest["ngrams"] = {
        "order": 2,
        "back_off": 0,
        "features": _NEXT_WORD_FEATURES,
        "history": _HISTORY_TOKENS,
    }
    stand_ins.files["ngrams.npz"] = _empty_ngram_table()
    stand_ins.graphs["next-word-ranker.onnx"] = _favouring_repeats
    if spelling := manifest.get("spelling"):
        spelling |= {"context_features": _CONTEXT_FEATURES, "space_error_chance": 0}
        stand_ins.files["confusions.json.xz"] = lzma.compress(b"{}")
        stand_ins.graphs["context-ranker.onnx"] = partial(_weighing, spelling["context_weights"])


def _empty_ngram_table() -> bytes:
    planes = {str(index): np.empty(0, np.uint8) for index in range(8)}
    np.savez(file := io.BytesIO(), allow_pickle=False, **planes)
    return file.getvalue()


def _favouring_repeats(stored: StoredFiles) -> Run:
    _, *rows = stored.text("lexicon.tsv.xz").splitlines()
    corpus_size = sum(int(row.split("\t")[1]) for row in rows)

    def rank(features: Floats) -> list[NDArray[Any]]:
        prior, count, uses, pairs, prefix_probability = features.astype(float).T
        shares = np.maximum(np.expm1(count), 1) / corpus_size
        probabilities = np.exp(prior) * (1 + _WORD_BOOST * np.expm1(uses) / np.sqrt(shares))
        probabilities += _PAIR_PROBABILITY * np.expm1(pairs) / np.exp(prefix_probability)
        return [np.log(probabilities).astype(np.float32)]

    return rank


def _weighing(weights: list[float], _: StoredFiles) -> Run:
    def rank(features: Floats) -> list[NDArray[Any]]:
        (prior, as_typed, rest), fit = features.T[:3], features[:, 3:].astype(float)
        # Candidates that were not read get the worst fit, so they gain on none that was.
        fit[rest > 0] = np.minimum.reduceat(fit, np.flatnonzero(as_typed))
        return [(prior + fit @ weights).astype(np.float32)]

    return rank
