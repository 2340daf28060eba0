"""Score every excerpt of a post for abuse, and for each category."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import sigmoid
from lafz.common.slices import Steps
from lafz.runtime.classification.classifier import Classifier, Logits
from lafz.text.categories import SELF_HARM
from lafz.text.excerpts import excerpts_of_rows, length_discount
from lafz.text.tokens import LINE_START, Kind, Token, keys_of

_KEYS_PER_ROW, _OVERLAP = 510, 30


class Scan(NamedTuple):
    tokens: list[Token]
    excerpts: NDArray[np.int32]  # the index of each one's first token, and of the one after it
    probabilities: NDArray[np.float64]  # for each excerpt: of abuse, and then of each category


def scan_posts(classifier: Classifier, texts: Sequence[str]) -> Steps[list[Scan]]:
    posts, rows, origins = [], [], []
    for index, text in enumerate(texts):
        posts.append(tokens := _trimmed((yield from classifier.read(text))))
        for first in range(0, max(len(tokens) - _OVERLAP, 1), _KEYS_PER_ROW - _OVERLAP):
            rows.append([LINE_START, *keys_of(tokens[first : first + _KEYS_PER_ROW])])
            origins.append((index, first))
    found: list[list[tuple[NDArray[np.int32], Logits]]] = [[] for _ in texts]
    for group in classifier.groups_of(rows):
        runs, counts = excerpts_of_rows(together := [rows[i] for i in group])
        discounts = np.repeat([length_discount(len(posts[origins[i][0]])) for i in group], counts)
        logits = classifier.logits_of_runs(together, runs)
        probabilities, done, offset = _probabilities(classifier, logits, discounts), 0, 1
        for row, count in zip(group, counts, strict=True):
            (index, first), part = origins[row], slice(done, done + count)
            found[index].append((runs[part] + (first - offset), probabilities[part]))
            done, offset = done + count, offset + len(rows[row])
        yield
    return [
        Scan(
            tokens,
            *(parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))),
        )
        for tokens, parts in zip(posts, found, strict=True)
    ]


def _trimmed(tokens: list[Token]) -> list[Token]:
    """Line breaks stand for the passages that other models read, and say nothing at an edge."""
    start, end = 0, len(tokens)
    while start < end and tokens[start].kind is Kind.LINE_BREAK:
        start += 1
    while start < end and tokens[end - 1].kind is Kind.LINE_BREAK:
        end -= 1
    return tokens[start:end]


def _probabilities(classifier: Classifier, logits: Logits, discounts: Logits) -> Logits:
    task = classifier.task
    harmless, alone = task.labels.index(str(task.harmless)), 1 + task.categories.index(SELF_HARM)
    odds = logits[:, 1:].copy()
    odds[:, 0] = logits[:, 1 - harmless] - logits[:, harmless]
    odds[:, [0, alone]] -= discounts[:, None]
    probabilities = sigmoid(odds)
    joint = probabilities * probabilities[:, :1]
    joint[:, [0, alone]] = probabilities[:, [0, alone]]
    return joint
