"""Find which letters of a word's other spelling each of its own letters stands for.

Each letter writes a chunk of up to four, which may be empty. Chunk probabilities are learned by
expectation maximisation.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import indices_by

Chunked = list[str]  # a chunk for each letter

_ROUNDS = 6
_SAMPLE = 8  # the rounds read one pair in so many, where there are plenty
_PLENTY = 40_000
# By a chunk's length. Without it, one letter would write whole syllables and the rest nothing.
_PREFERENCE = np.array([0.3, 1, 0.3, 0.05, 0.01])
_WORST_SHARE = 0.01  # are taken for mistakes in the data


class _Group(NamedTuple):
    """Pairs whose two sides have the same two lengths."""

    positions: list[int]
    letters: NDArray[np.intp]  # pair, letter
    chunks: NDArray[np.intp]  # pair, where the chunk ends, its length; 0 where there is none

    def steps(self, table: NDArray[np.float64]) -> NDArray[np.float64]:
        """Letter, pair, where the chunk ends, its length."""
        return np.asarray(table[self.letters.T[:, :, None, None], self.chunks] * _PREFERENCE)


def align_letters(pairs: Sequence[tuple[str, str]], max_chunks: int) -> list[Chunked | None]:
    """Align each pair, using only the commonest chunks.

    A pair whose sides do not match gives None.
    """
    letter_ids: dict[str, int] = {}
    chunk_ids = {"\n": 0, "": 1}
    groups = [
        _group(pairs, indices, letter_ids, chunk_ids)
        for indices in indices_by((len(a), len(b)) for a, b in pairs).values()
    ]
    table = np.ones((len(letter_ids), len(chunk_ids)))
    table[:, 0], stride = 0, _SAMPLE if len(pairs) > _PLENTY else 1
    for turn in range(_ROUNDS):
        batch = slice(turn % stride, None, stride)
        sample = (_Group([], group.letters[batch], group.chunks[batch]) for group in groups)
        counts = _expected_counts([group for group in sample if len(group.letters)], table)
        table = (counts + 1e-6) / (counts.sum(1, keepdims=True) + 1)
        table[:, 0] = 0
    used = Counter(i for group in groups for i in _best_paths(group, table)[0].ravel().tolist())
    table[
        :, np.setdiff1d(np.arange(len(chunk_ids)), [i for i, _ in used.most_common(max_chunks)])
    ] = 0

    names, paths = list(chunk_ids), [_best_paths(group, table) for group in groups]
    least = np.quantile(np.concatenate([fit[fit > 0] for _, fit in paths]), _WORST_SHARE)
    aligned: list[Chunked | None] = [None] * len(pairs)
    for group, (chunks, fits) in zip(groups, paths, strict=True):
        for index, row, fit in zip(group.positions, chunks.tolist(), fits.tolist(), strict=True):
            aligned[index] = [names[i] for i in row] if fit >= least else None
    return aligned


def _group(
    pairs: Sequence[tuple[str, str]],
    positions: list[int],
    letter_ids: dict[str, int],
    chunk_ids: dict[str, int],
) -> _Group:
    letters = [
        [letter_ids.setdefault(c, len(letter_ids)) for c in pairs[index][0]] for index in positions
    ]
    rows = {}
    for target in dict.fromkeys(pairs[index][1] for index in positions):
        cuts = ((end - n, end) for end in range(len(target) + 1) for n in range(len(_PREFERENCE)))
        rows[target] = [
            chunk_ids.setdefault(target[start:end], len(chunk_ids)) if start >= 0 else 0
            for start, end in cuts
        ]
    chunks = np.array([rows[pairs[index][1]] for index in positions])
    return _Group(
        positions, np.array(letters), chunks.reshape(len(positions), -1, len(_PREFERENCE))
    )


def _starts(reached: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each end and length of a chunk, return the value at the chunk's start."""
    ends = np.arange(reached.shape[1])[:, None]
    return reached[:, np.maximum(ends - np.arange(len(_PREFERENCE)), 0)]


def _expected_counts(groups: Sequence[_Group], table: NDArray[np.float64]) -> NDArray[np.float64]:
    cells, weights = [], []
    for group in groups:
        steps, reached = group.steps(table), np.zeros_like(group.chunks[..., 0], float)
        reached[:, 0], arrivals = 1, []
        for step in steps:
            arrivals.append(_starts(reached) * step)
            reached = arrivals[-1].sum(2)
        rest = np.zeros_like(reached)
        rest[:, -1] = 1 / (reached[:, -1] + 1e-300)
        for letters, step, arrival in zip(
            group.letters.T[::-1], steps[::-1], arrivals[::-1], strict=True
        ):
            cells.append((letters[:, None, None] * table.shape[1] + group.chunks).ravel())
            weights.append((arrival * rest[:, :, None]).ravel())
            through, rest = step * rest[:, :, None], np.zeros_like(rest)
            for length in range(min(len(_PREFERENCE), rest.shape[1])):
                rest[:, : rest.shape[1] - length] += through[:, length:, length]
    counts = np.bincount(np.concatenate(cells), np.concatenate(weights), table.size)
    return counts.astype(float).reshape(table.shape)


def _best_paths(
    group: _Group, table: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Return each pair's chunks and their mean probability, which is 0 if there is no path."""
    reached, lengths = np.zeros_like(group.chunks[..., 0], float), []
    reached[:, 0] = 1
    for step in group.steps(table):
        arrivals = _starts(reached) * step
        lengths.append(arrivals.argmax(2))
        reached = arrivals.max(2)
    rows, chunks = np.arange(len(reached)), []
    ends = np.full(len(rows), reached.shape[1] - 1)
    for best in reversed(lengths):
        chunks.append(group.chunks[rows, ends, best[rows, ends]])
        ends = ends - best[rows, ends]
    return np.column_stack(chunks[::-1]), reached[:, -1] ** (1 / len(lengths))
