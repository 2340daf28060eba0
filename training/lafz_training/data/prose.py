"""Draw harmless texts from a corpus."""

import random
import re
from collections.abc import Callable, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from lafz.languages import SENTENCE_MARKS
from lafz_training.data.corpus import corpus_lines

_SENTENCE = re.compile(f"[^{SENTENCE_MARKS}]+.?")
_WORDS_OF_A_MENTION = range(4, 20)
_LENGTHS = (1, 2, 3, 6, 12, 20, 30, 45)  # a lone word is scored too, if its script is its own


def stretches(
    path: Path, size: int, is_offensive: Callable[[str], bool], rng: random.Random
) -> list[str]:
    """Runs of words of many lengths. Those with an offensive word are left out."""
    words = [word for line in corpus_lines([path]) for word in line.split()]
    starts = (rng.randrange(len(words)) for _ in range(size if words else 0))
    runs = (words[start : start + rng.choice(_LENGTHS)] for start in starts)
    return [" ".join(run) for run in runs if not any(map(is_offensive, run))]


def mentions(path: Path, stems: Sequence[str], size: int, rng: random.Random) -> list[str]:
    """Short sentences, with each stem's turn coming equally often."""
    mention = re.compile(rf"(?:^| )({'|'.join(stems)})")
    by_stem: dict[str, list[str]] = {}
    for line in corpus_lines([path]):
        for sentence in _SENTENCE.findall(line):
            if (found := mention.search(sentence)) and len(sentence.split()) in _WORDS_OF_A_MENTION:
                by_stem.setdefault(found[1], []).append(sentence.strip())
    turns = zip_longest(*(rng.sample(group, len(group)) for group in by_stem.values()))
    return list(islice(filter(None, chain.from_iterable(turns)), size))
