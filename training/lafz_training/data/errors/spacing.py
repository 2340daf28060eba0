"""Find the words of a lexicon that are two words with no space between them."""

from collections import Counter
from pathlib import Path

import numpy as np

from lafz.bundles.lexicon import Entry, Mark
from lafz.languages.language import SpellingRules
from lafz.text.tokeniser import Tokeniser
from lafz_training.data.corpus import Corpus
from lafz_training.data.files import read_columns

Spaced = dict[str, tuple[str, int]]  # each such word's two words, and how often they come apart

# The least count of the two words apart, and its least ratio to the count of the one.
_WHERE_UNSEEN, _WHERE_SEEN = (2, 0.2), (5, 3.0)


def run_together(
    corpus: Corpus,
    lexicon: list[Entry],
    rules: SpellingRules,
    pairs: str | None,
    data: Path,
    tokeniser: Tokeniser,
) -> Spaced:
    """Find the corpus's words that are two words with no space.

    In some scripts that does not show.
    """
    if not (rules.unjoined_letters or pairs):
        return {}
    stream, size = corpus.stream.astype(np.int64), len(corpus.keys)
    codes, times = np.unique(stream[:-1] * size + stream[1:], return_counts=True)
    apart = Counter(
        {
            (corpus.keys[code // size], corpus.keys[code % size]): count
            for code, count in zip(codes.tolist(), times.tolist(), strict=True)
        }
    )
    doubtful = {e.word for e in lexicon if not e.marks & (Mark.VALIDATED | Mark.NAME)}
    found: Spaced = {}
    for (first, second), count in reversed(apart.most_common()):
        least, ratio = _WHERE_UNSEEN if first[-1] in rules.unjoined_letters else _WHERE_SEEN
        is_usual = count >= max(least, ratio * corpus.counts[whole := first + second])
        if is_usual and whole in doubtful and min(len(first), len(second)) > 1:
            found[whole] = f"{first} {second}", count
    for row in read_columns(data / pairs, "wrong", "right") if pairs else ():
        wrong, right = map(tokeniser.normalise, row)
        if " " not in wrong:
            first, _, second = right.partition(" ")
            found[wrong] = right, apart[first, second]
    return found
