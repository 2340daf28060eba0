"""Pair the words of a sentence with those of its romanisation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz.distance import Indel

from lafz.text.tokens import Keys

_MOVES = ((1, 1), (1, 2), (2, 1), (1, 0), (0, 1))  # how many words of each side
_MIN_LIKENESS = 0.45
_COST_OF_A_SPACE = 0.6  # counted in matching letters
_BAND = 3


class WordAligner:
    """Compares a Roman word with a rough romanisation, made letter by letter."""

    def __init__(self, aligned: Iterable[tuple[str, Sequence[str]]]) -> None:
        """Takes words of the script, each with the Roman chunk of each of its letters."""
        chunks: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, row in aligned:
            for letter, chunk in zip(word, row, strict=True):
                chunks[letter][chunk] += 1
        usual = {ord(letter): seen.most_common(1)[0][0] for letter, seen in chunks.items()}
        self._rough = cache(lambda word: _skeleton(word.translate(usual)))

    def __call__(self, roman: Keys, native: Keys) -> list[tuple[str, str]]:
        """Two words that are one in the other script come with their space."""
        typed, rough = list(map(_skeleton, roman)), list(map(self._rough, native))
        best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0, 0, 0)}
        extra = len(native) - len(roman)
        for i in range(len(roman) + 1):
            first, last = i + min(extra, 0) - _BAND, i + max(extra, 0) + _BAND
            for j in range(max(first, 0 if i else 1), min(last, len(native)) + 1):
                best[i, j] = max(
                    (best[i - a, j - b][0] + _gain(typed[i - a : i], rough[j - b : j]), a, b)
                    for a, b in _MOVES
                    if (i - a, j - b) in best
                )
        pairs, i, j = [], len(roman), len(native)
        while i or j:
            _, a, b = best[i, j]
            if a and b:
                pairs.append((" ".join(roman[i - a : i]), " ".join(native[j - b : j])))
            i, j = i - a, j - b
        return pairs[::-1]


def _gain(typed: Keys, rough: Keys) -> float:
    """Letters that match, less those that do not. Any plausible pair beats leaving both out."""
    left, right = "".join(typed), "".join(rough)
    size = (len(left) + len(right)) / 2
    if not (typed and rough):
        return -size
    misses = Indel.distance(left, right)
    if len(typed) + len(rough) == 2:
        is_plausible = misses <= 2 * (1 - _MIN_LIKENESS) * size + 1
        return size - misses if is_plausible else -2 * size
    return size - misses - _COST_OF_A_SPACE if misses <= 2 else -2 * size


_ALIKE = str.maketrans("vwqcjzfyiuoe", "bbkkjjpaaaaa", "h'")


@cache
def _skeleton(roman: str) -> str:
    """Writers agree on little but the consonants, and on where a vowel is."""
    plain = roman.translate(_ALIKE)
    return "".join(b for a, b in zip(" " + plain, plain, strict=False) if a != b) or "h"
