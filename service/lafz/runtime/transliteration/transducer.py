"""Spell words in another script, by a beam search over a character network."""

import math

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.components import Symbols, transducer_files
from lafz.bundles.small_networks import EncoderWeights, StepWeights, graph_in_place_of
from lafz.common.arrays import Ids
from lafz.kernels import Struct, array_of, constant, kernel, pointer_to, struct, unpacked, written
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.transliteration.encoder import LetterEncoder
from lafz.runtime.transliteration.step import step_struct
from lafz.runtime.words.prefixes import chunks_of
from lafz.runtime.words.vocabulary import struct_of_words
from lafz.text.letter_stream import LABEL_HISTORY, UNFINISHED, LetterStream
from lafz.text.tokens import Keys

_BEAM = constant("BEAM")
# How far below the best a spelling's log probability may be. transducer.h tells the three apart.
_MARGIN, _MARGIN_IF_UNKNOWN, _RANK_MARGIN = 9.0, 3.0, 8.0
_FLOOR_IF_UNFINISHED = math.log(0.01)
_search, _start, _advance = map(kernel, ("search_beams", "start_beams", "advance_beams"))
_write = kernel("write_spellings")
_searches, _nodes, _floats = array_of("BeamSearch"), array_of("Node"), array_of("float")
_bytes, _owners, _doubles = array_of("char"), array_of("int32_t"), array_of("double")


class Transducer:
    def __init__(
        self, graphs: BundleGraphs, direction: str, symbols: Symbols, guide: Struct | None = None
    ) -> None:
        """`guide` has the prefixes of a lexicon."""
        encoder, step = transducer_files(direction)
        self._stream, self._labels = LetterStream(symbols.letters), len(symbols.labels)
        self._longest_label = max(len(label.encode()) for label in symbols.labels)
        self._speller = struct(
            "Speller",
            guide=guide,
            labels=chunks_of(symbols.labels),
            label_texts=struct_of_words(symbols.labels),
            label_count=self._labels,
            label_history=LABEL_HISTORY,
            margin=_MARGIN,
            rank_margin=_RANK_MARGIN,
            margin_if_unknown=_MARGIN_IF_UNKNOWN if guide else _MARGIN,
        )

        self._network = None
        if step in graphs.bundle.manifest.files:
            with graphs.bundle.open(step) as file:
                weights = StepWeights.read(file, self._stream.size, self._labels, LABEL_HISTORY)
            with graphs.bundle.open(encoder) as file:
                self._encoder = LetterEncoder(
                    EncoderWeights.read(file, self._stream.size, len(weights.mixer))
                )
            self._network = step_struct(weights)
        else:
            self._graphs = [graphs.open(graph_in_place_of(name)) for name in (encoder, step)]

    def __call__(self, words: Keys) -> list[dict[str, float]]:
        """Return each word's spellings, with their probabilities.

        A word with no letters has none, and an unfinished word has only its likely beginnings.
        """
        letters, most = self._stream(words), _BEAM * len(words)
        floors = [_FLOOR_IF_UNFINISHED if w.endswith(UNFINISHED) else -math.inf for w in words]
        indices, before = np.empty(most, np.intp), np.empty((most, LABEL_HISTORY), np.int32)
        held = pointer_to(letters), _floats(floors), _nodes(_BEAM * len(letters))
        search = _searches([(self._speller, *held, pointer_to(indices), pointer_to(before))])
        if self._network:
            _search(search, len(words), self._network, self._encoder(letters))
        else:
            self._search_by_graphs(search, len(words), letters, indices, before)

        keys = _bytes(_BEAM * len(letters) * (self._longest_label + 1))
        size = _write(search, keys, owners := _owners(most), probabilities := _doubles(most))
        found: list[dict[str, float]] = [{} for _ in words]
        spelt = unpacked(written(keys, size))
        for key, owner, probability in zip(spelt, owners, probabilities, strict=False):
            if spelling := " ".join(key.split()):
                found[owner][spelling] = found[owner].get(spelling, 0) + probability
        return found

    def _search_by_graphs(
        self,
        search: Struct,
        count: int,
        letters: NDArray[np.int32],
        indices: Ids,
        before: NDArray[np.int32],
    ) -> None:
        encoder, step = self._graphs
        states, rows = encoder(letters=letters[None])[0][0], _start(search, count)
        while rows:
            inputs = {"states": states.take(indices[:rows], 0), "before": before[:rows]}
            rows = _advance(search, step(**inputs)[0].reshape(rows, self._labels))
