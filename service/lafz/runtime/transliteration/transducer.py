"""Spell words in another script, by a beam search over a character network."""

import numpy as np

from lafz.arrays import Floats, Ids
from lafz.bundles.components import Symbols, transducer_graphs
from lafz.runtime.bundle_graphs import BundleGraphs
from lafz.runtime.prefixes import Chunks, Prefixes
from lafz.text.letter_stream import LABELS_REMEMBERED, LetterStream
from lafz.text.tokens import Keys

_BEAM = 10
_MARGIN = 9.0  # in nats; a spelling so far behind its word's best is dropped
# What the search adds to a spelling with which a word begins, and for that word's commonness.
_FOR_A_WORD, _FOR_COMMONNESS = 2.0, 0.4


class Transducer:
    def __init__(
        self, graphs: BundleGraphs, direction: str, symbols: Symbols, guide: Prefixes | None = None
    ) -> None:
        self._encoder, self._step = map(graphs.open, transducer_graphs(direction))
        self._stream, self._labels = LetterStream(symbols.letters), symbols.labels
        self._chunks, self._guide = Chunks.of(symbols.labels), guide

    def __call__(self, words: Keys) -> list[dict[str, float]]:
        """Each word's spellings, with their chances. A word with no letters has none."""
        found: list[dict[str, float]] = [{} for _ in words]
        lengths = np.array([len(word) for word in words], np.intp)
        if not lengths.any():
            return found
        states = self._encoder(letters=self._stream(words)[None])[0][0]
        starts = np.cumsum(lengths + 1) - lengths - 1
        # The beams of all words lie in one row, in the order of their owners.
        owners = np.flatnonzero(lengths)
        scores, hashes = np.zeros(len(owners), np.float32), np.zeros(len(owners), np.uint64)
        written = np.full((len(owners), LABELS_REMEMBERED), len(self._labels), np.int32)
        for place in range(lengths.max()):
            (totals,) = self._step(
                states=states[starts[owners] + place], before=written[:, -LABELS_REMEMBERED:].copy()
            )
            totals += scores[:, None]
            best = np.full(len(words), -np.inf, np.float32)
            np.maximum.at(best, owners, totals.max(1))
            parents, labels = np.nonzero(totals > (best - _MARGIN)[owners, None])
            owners, scores = owners[parents], totals[parents, labels]
            hashes, ranks = self._chunks.after(hashes[parents], labels), scores
            if self._guide:
                commonness = self._guide.commonness(hashes)
                ranks = scores + _FOR_A_WORD * (commonness > 0) + _FOR_COMMONNESS * commonness
                ranks[scores == best[owners]] = np.inf  # a name is in no lexicon
            kept = _best_of_each(owners, ranks)
            written = np.column_stack([written[parents[kept]], labels[kept].astype(np.int32)])
            is_done = lengths[owners[kept]] == place + 1
            done, kept = kept[is_done], kept[~is_done]
            rows = written[is_done, LABELS_REMEMBERED:].tolist()
            chances = np.exp(scores[done]).tolist()
            for owner, row, chance in zip(owners[done].tolist(), rows, chances, strict=True):
                if spelling := " ".join("".join(map(self._labels.__getitem__, row)).split()):
                    found[owner][spelling] = found[owner].get(spelling, 0) + chance
            owners, scores, hashes = owners[kept], scores[kept], hashes[kept]
            written = written[~is_done]
        return found


def _best_of_each(owners: Ids, ranks: Floats) -> Ids:
    """`owners` are sorted."""
    order = np.lexsort((-ranks, owners))
    return order[np.arange(len(owners)) - owners.searchsorted(owners) < _BEAM]
