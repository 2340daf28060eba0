"""Find the words behind a label, by reading the text again without each of them."""

from collections.abc import Sequence

import numpy as np

from lafz.common.arrays import best_first
from lafz.common.slices import Steps
from lafz.jobs.classification.chunks import Passage, passages_of
from lafz.jobs.classification.schema import Evidence
from lafz.runtime.classification.classifier import Classifier, Logits
from lafz.text.rows import keys_to_read
from lafz.text.tokens import is_punctuation

_MAX_SPANS = 5
_WORDS_PER_PASSAGE = 64  # the work grows with the square of it
_MAX_KEYS = 2 * _WORDS_PER_PASSAGE
_MIN_WEIGHT = 0.05


def log_odds(logits: Logits, label: int) -> Logits:
    """Return the log-odds of one label for each row."""
    others = np.logaddexp.reduce(np.delete(logits, label, axis=1), axis=1)
    return np.asarray(logits[:, label] - others)


def find_evidence(
    classifier: Classifier, text: str, passage: Passage, label: int
) -> Steps[list[Evidence]]:
    """Find the words that most support the label. A repeated word is shown at its first use."""
    parts: Sequence[Passage] = list(passages_of(passage, _WORDS_PER_PASSAGE))
    if len(parts) > 1:
        logits, _ = yield from classifier.logits([keys_to_read(part)[0] for part in parts])
        passage = parts[int(log_odds(logits, label).argmax())]
    keys, _ = keys_to_read(passage)
    telling = (t for t in reversed(passage) if t.key in keys and not is_punctuation(t))
    firsts = sorted({token.key: token for token in telling}.values(), key=lambda t: t.start)[
        :_MAX_KEYS
    ]
    rows = [keys, *([key for key in keys if key != token.key] for token in firsts)]
    logits, _ = yield from classifier.logits(rows)
    odds = log_odds(logits, label)
    weights, found = odds[0] - odds[1:], {}
    for index in best_first(weights, _MAX_SPANS).tolist():
        _, _, start, end = firsts[index]
        if weights[index] > _MIN_WEIGHT and start not in found:
            found[start] = Evidence(text[start:end], start, end, float(weights[index]))
    return list(found.values())
