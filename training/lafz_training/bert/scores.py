"""Measure a masked model: by pieces as the paper does, and by words, across vocabularies."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from keras import ops
from numpy.typing import NDArray

from lafz.bundles.manifest import Scores
from lafz.text.pieces import Pieces, encoder_inputs
from lafz.text.scripts import is_word_in
from lafz.text.tokens import LINE_START
from lafz_training.data.batches import Batch
from lafz_training.data.corpus import Corpus
from lafz_training.networks.masked_model import MaskedModel

_WORDS_SCORED = 2000
_MASK_EVERY = 7  # tokens: BERT's 15%, with no two side by side
_LONGEST_STRETCH = 35  # tokens
_ROWS_PER_BATCH = 16


class _Question(NamedTuple):
    ids: list[int]
    positions: list[int]
    targets: list[int]
    words: list[int]  # the number of the word that each target is a piece of


def piece_scores(model: MaskedModel, batches: Iterable[Batch], prefix: str) -> Scores:
    """The loss is in nats for a masked piece."""
    losses, hits, pair_hits = [], [], []
    for batch in batches:
        states = model.states(batch)
        count = np.count_nonzero(batch["masked_weights"])
        loss, hit = _judge(model, states, batch["masked"][:count], batch["targets"][:count])
        losses += loss.tolist()
        hits += hit.tolist()
        answers = ops.convert_to_numpy(model.pair_logits(states, batch["pairs"])).argmax(1)
        pair_hits += (answers == batch["swapped"])[batch["pair_weights"] > 0].tolist()
    scores = {
        "loss": np.mean(losses),
        "perplexity": np.exp(np.mean(losses)),
        "mlm_accuracy": 100 * np.mean(hits),
        **({"nsp_accuracy": 100 * np.mean(pair_hits)} if pair_hits else {}),
    }
    return {f"{prefix}_{name}": float(score) for name, score in scores.items()}


def word_scores(model: MaskedModel, dev: Corpus, pieces: Pieces, script: str) -> Scores:
    """Every vocabulary is asked for the same words in the same contexts.

    A word's pieces are all masked, then revealed from left to right, so that its probability is the
    product of theirs. It is right if each is the model's first choice.
    """
    words: list[str] = []
    questions: list[_Question] = []
    for number, keys in enumerate(_stretches(dev)):
        positions = range(number % _MASK_EVERY, len(keys), _MASK_EVERY)
        asked = [i for i in positions if is_word_in(keys[i], script) and pieces.split(keys[i])]
        splits = [pieces.split(key) for key in keys]
        questions += _questions(splits, asked, len(words), pieces)
        words += [keys[i] for i in asked]
        if len(words) >= _WORDS_SCORED:
            break
    questions = [question for question in questions if len(question.ids) <= model.shape.positions]
    questions.sort(key=lambda question: len(question.ids))
    nats, missed, seen = 0.0, set(), set()
    waiting = iter(questions)
    while chunk := list(islice(waiting, _ROWS_PER_BATCH)):
        batch = encoder_inputs([question.ids for question in chunk])
        length = batch["ids"].shape[1]
        masked = [row * length + index for row, q in enumerate(chunk) for index in q.positions]
        targets = [target for question in chunk for target in question.targets]
        numbers = np.concatenate([question.words for question in chunk])
        losses, hits = _judge(model, model.states(batch), np.array(masked), np.array(targets))
        nats += float(losses.sum())
        missed.update(numbers[~hits].tolist())
        seen.update(numbers.tolist())
    if not seen:
        return {}
    return {
        "dev_word_accuracy": 100 * (1 - len(missed) / len(seen)),
        "dev_bits_per_character": nats / math.log(2) / sum(len(words[i]) for i in seen),
        "dev_pieces_per_word": sum(len(question.targets) for question in questions) / len(seen),
    }


def _stretches(dev: Corpus) -> Iterator[list[str]]:
    """The lines, long ones in parts, in a fixed random order."""
    starts = np.flatnonzero(dev.stream == dev.keys.index(LINE_START)).tolist()
    spans = [
        span
        for start, end in pairwise([*starts, len(dev.stream)])
        for span in pairwise([*range(start + 1, end, _LONGEST_STRETCH), end])
    ]
    for i in np.random.default_rng(0).permutation(len(spans)):
        yield [dev.keys[key] for key in dev.stream[slice(*spans[i])]]


def _questions(
    splits: Sequence[list[int]], asked: Sequence[int], first_word: int, pieces: Pieces
) -> Iterator[_Question]:
    """Make a question for each number of revealed pieces. A word that is done is masked again."""
    first, separator, mask = pieces.controls
    starts = np.cumsum([1, *map(len, splits)]).tolist()
    for revealed in range(max((len(splits[i]) for i in asked), default=0)):
        shown = list(splits)
        for i in asked:
            known = splits[i][:revealed] if revealed < len(splits[i]) else []
            shown[i] = known + [mask] * (len(splits[i]) - len(known))
        unfinished = [(n, i) for n, i in enumerate(asked, first_word) if revealed < len(splits[i])]
        yield _Question(
            [first, *(piece for split in shown for piece in split), separator],
            [starts[i] + revealed for _, i in unfinished],
            [splits[i][revealed] for _, i in unfinished],
            [number for number, _ in unfinished],
        )


def _judge(
    model: MaskedModel, states: Any, positions: NDArray[Any], targets: NDArray[Any]
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return each target's loss, and whether it was the model's first choice."""
    scores = ops.convert_to_numpy(ops.log_softmax(model.piece_logits(states, positions)))
    return -scores[np.arange(len(targets)), targets], scores.argmax(1) == targets
