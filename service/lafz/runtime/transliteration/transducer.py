"""Spell words in another script, by a beam search over a character network."""

import math

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.components import Symbols, transducer_graphs
from lafz.kernels import Struct, constant, kernel, record, struct
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.words.prefixes import chunks_of
from lafz.text.letter_stream import LABEL_HISTORY, UNFINISHED, LetterStream
from lafz.text.tokens import Keys

_BEAM, _NODE = constant("BEAM"), record("Node")
_MARGIN, _MARGIN_IF_UNKNOWN = 9.0, 3.0  # how far below the best a spelling's log probability may be
_FLOOR_IF_UNFINISHED = math.log(0.01)
_ask, _advance = kernel("ask_for_beams"), kernel("advance_beams")


class Transducer:
    def __init__(
        self, graphs: BundleGraphs, direction: str, symbols: Symbols, guide: Struct | None = None
    ) -> None:
        """`guide` has the prefixes of a lexicon."""
        self._encoder, self._step = map(graphs.open, transducer_graphs(direction))
        self._stream, self._labels = LetterStream(symbols.letters), symbols.labels
        self._settings = {
            "labels": chunks_of(symbols.labels),
            "label_count": len(symbols.labels),
            "label_history": LABEL_HISTORY,
            "margin": _MARGIN,
            "margin_if_unknown": _MARGIN_IF_UNKNOWN if guide else _MARGIN,
            "guide": guide,
        }

    def __call__(self, words: Keys) -> list[dict[str, float]]:
        """Return each word's spellings, with their probabilities.

        A word with no letters has none, and an unfinished word has only its likely beginnings.
        """
        found: list[dict[str, float]] = [{} for _ in words]
        spelt: list[str] = []
        for _, log_probability, owner, parent, label, _, is_whole in self._search(words).tolist():
            spelt.append(
                matching_spelling := "" if parent < 0 else spelt[parent] + self._labels[label]
            )
            if is_whole and (spelling := " ".join(matching_spelling.split())):
                found[owner][spelling] = found[owner].get(spelling, 0) + math.exp(log_probability)
        return found

    def _search(self, words: Keys) -> NDArray[np.void]:
        letters, labels = self._stream(words), len(self._labels)
        nodes, first = np.empty(_BEAM * len(letters), _NODE), 0
        for index, word in enumerate(words):
            nodes[index] = 0, 0, index, -1, labels, first, not letters[first]
            first += len(word) + 1
        indices = np.empty(_BEAM * len(words), np.intp)
        before = np.empty((len(indices), LABEL_HISTORY), np.int32)
        arrays = {"letters": letters, "nodes": nodes, "indices": indices, "before": before}
        floors = np.array(
            [_FLOOR_IF_UNFINISHED if w.endswith(UNFINISHED) else -np.inf for w in words], "f"
        )
        search = struct("BeamSearch", **self._settings, **arrays, floors=floors, size=len(words))
        if rows := _ask(search):
            states = self._encoder(letters=letters[None])[0][0]
        while rows:
            (log_probabilities,) = self._step(
                states=states.take(indices[:rows], 0), before=before[:rows]
            )
            rows = _advance(search, log_probabilities.reshape(rows, labels))
        return nodes[: search.size]
