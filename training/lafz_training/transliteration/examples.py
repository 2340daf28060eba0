"""What the two transducers and the tables learn from."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from lafz_training.data.romanised import Romanised
from lafz_training.transliteration.letter_alignment import Chunked, align_letters
from lafz_training.transliteration.word_alignment import WordAligner

Pair = tuple[str, str]
Aligned = list[tuple[str, Chunked]]  # a word comes as often as it should be read in a pass

_LONGEST = 24  # letters; a longer word is seldom one
_CHAT_WEIGHT = 2
_SHORTENED_SHARE = 0.5  # of the readings of a sentence's word, which chat would clip
_INNER_VOWEL = re.compile(r"(?<=[^aeiou])[aeiou](?=[^aeiou])")
_MIN_JOINS, _MIN_PARTNERS = 3, 4


@dataclass(frozen=True)
class Sighted:
    """What the sentences show, once their words are paired."""

    sightings: Counter[Pair]  # the Roman side has no space
    joins: list[str]
    aligner: WordAligner


def _listed(data: Romanised) -> Counter[Pair]:
    listed: Counter[Pair] = Counter()
    for roman, native, writers in data.words:
        listed[roman, native] += writers
    return listed


def read_sentences(data: Romanised, most_labels: int, seed: int) -> Sighted:
    listed = _listed(data)
    sample = random.Random(seed).sample(list(listed), min(len(listed), 10_000))
    aligner = WordAligner(_aligned({(native, roman): 1 for roman, native in sample}, most_labels))
    spaced = Counter(
        pair for sentence in data.sentences for pair in aligner(sentence.roman, sentence.native)
    )
    sightings: Counter[Pair] = Counter()
    for (roman, native), count in spaced.items():
        sightings[roman.replace(" ", ""), native] += count
    return Sighted(sightings, _joins(spaced, (one.roman for one in data.sentences)), aligner)


def prepare_examples(
    data: Romanised, sightings: Counter[Pair], most_labels: int, seed: int
) -> tuple[Aligned, Aligned]:
    """Return the examples of the way to the script, and those of the way back."""
    listed = _listed(data)
    in_text = Counter({pair: 1 + int(math.log2(count)) for pair, count in sightings.items()})
    chat = Counter({(roman, native): _CHAT_WEIGHT for roman, native, _ in data.chat})
    to_native = Counter(dict.fromkeys(listed, 1)) + in_text + chat
    to_native.update(_shortened(in_text, random.Random(seed)))
    to_roman = {(native, roman): n for (roman, native), n in (listed + in_text).items()}
    return (
        _aligned(to_native, most_labels),
        _aligned({pair: n for pair, n in to_roman.items() if " " not in pair[0]}, most_labels),
    )


def _aligned(weights: Mapping[Pair, int], most_labels: int) -> Aligned:
    pairs = [pair for pair in weights if max(map(len, pair)) <= _LONGEST]
    rows = zip(pairs, align_letters(pairs, most_labels), strict=True)
    return [(pair[0], row) for pair, row in rows if row for _ in range(weights[pair])]


def _shortened(weights: Mapping[Pair, int], rng: random.Random) -> Iterator[Pair]:
    """Chat leaves out vowels, and most of all in common words: nhi, bht, vlo."""
    for (roman, native), weight in weights.items():
        for _ in range(weight - 1):
            short = _INNER_VOWEL.sub(lambda vowel: rng.choice([vowel[0], "", ""]), roman)
            if short != roman and rng.random() < _SHORTENED_SHARE:
                yield short, native


def _joins(spaced: Counter[Pair], sentences: Iterable[Iterable[str]]) -> list[str]:
    """The pairs, and the words with any partner, that are joined more often than not."""

    def patterns(first: str, second: str) -> list[str]:
        return [f"{first} {second}", f"* {second}", f"{first} *"]

    seen: Counter[str] = Counter()
    for words in sentences:
        seen.update(p for pair in pairwise(words) for p in patterns(*pair))
    joined: Counter[str] = Counter()
    partners: Counter[str] = Counter()
    for (roman, _), count in spaced.items():
        if " " in roman:
            joined.update(dict.fromkeys(matched := patterns(*roman.split()), count))
            partners.update(matched)
    return sorted(
        pattern
        for pattern, count in joined.items()
        if count >= _MIN_JOINS
        and 2 * count > seen[pattern]
        and ("*" not in pattern or partners[pattern] >= _MIN_PARTNERS)
    )
