"""Vocabulary augmentation: a new language's pieces replace those of a checkpoint."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from lafz.text.pieces import piece_text


def augment(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Merge two vocabularies, each in the order of its ids.

    A shared piece keeps its old id. Any other keeps its new id or, if a shared piece has that,
    takes the first free one. An id that no new piece needs keeps its old piece.
    """
    if len(new) > len(old):
        raise ValueError("The new vocabulary is larger than the one that it joins.")
    shared = set(old) & set(new)
    placed = {i: piece for i, piece in enumerate(old) if piece in shared}
    unshared = [(i, piece) for i, piece in enumerate(new) if piece not in shared]
    displaced = [piece for i, piece in unshared if i in placed]
    placed = dict(unshared) | placed
    free = [i for i in range(len(old)) if i not in placed]
    placed.update(zip(free, displaced, strict=False))
    return [placed.get(i, piece) for i, piece in enumerate(old)]


def augmented_tokenizer(original: Tokenizer, counts: Mapping[str, int]) -> Tokenizer:
    """Return `original` with a vocabulary of the same kind and size, learned from `counts`."""
    definition = json.loads(original.to_str())
    learned = _learn(original, counts)
    old = _in_order(original.get_vocab())
    pieces = augment(old, _in_order(learned["vocab"])[: len(old)])
    definition["model"]["vocab"] = {piece: i for i, piece in enumerate(pieces)}
    if "merges" in learned:
        definition["model"]["merges"] = learned["merges"]
    return Tokenizer.from_str(json.dumps(definition))


def old_pieces(original: Tokenizer, augmented: Tokenizer) -> dict[int, list[int]]:
    """For each id whose piece changed, return the ids into which `original` cuts the new piece."""
    old = original.get_vocab()
    return {
        i: [part.id for part in original.model.tokenize(piece)]
        for piece, i in augmented.get_vocab().items()
        if piece not in old
    }


def _learn(original: Tokenizer, counts: Mapping[str, int]) -> dict[str, Any]:
    reserved = [token.content for _, token in sorted(original.get_added_tokens_decoder().items())]
    common: dict[str, Any] = {
        "vocab_size": original.get_vocab_size(),
        "min_frequency": 2,
        "show_progress": False,
    }
    trainer: trainers.Trainer
    if isinstance(original.model, models.WordPiece):
        learner = Tokenizer(models.WordPiece())
        # The trainer breaks ties by id, and would number these in a hash table's order.
        inner = {c for key in counts for word in _words(original, key) for c in word[1:]}
        reserved += [f"##{character}" for character in sorted(inner)]
        trainer = trainers.WordPieceTrainer(special_tokens=reserved, **common)
    else:
        learner = Tokenizer(models.BPE())
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=reserved, initial_alphabet=alphabet, **common)
    learner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    texts = (f"{' '.join(_words(original, key))} " * count for key, count in counts.items())
    learner.train_from_iterator(texts, trainer)
    learned: dict[str, Any] = json.loads(learner.to_str())["model"]
    return learned


def _words(tokenizer: Tokenizer, key: str) -> list[str]:
    """Return the words that the tokenizer's model gets for a key, after its own preprocessing."""
    text = piece_text(key)
    if tokenizer.normalizer:
        text = tokenizer.normalizer.normalize_str(text)
    return [word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text)]


def _in_order(ids: Mapping[str, int]) -> list[str]:
    return sorted(ids, key=ids.__getitem__)
