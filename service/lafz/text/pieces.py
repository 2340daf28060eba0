"""Tokens' keys as the ids of a BERT's or a RoBERTa's subword pieces."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.text.rows import padded_rows
from lafz.text.tokens import HANDLE, LINE_START, LINK, NUMBER, UNKNOWN, Keys

_STAND_INS = {NUMBER: "0", LINK: "http", HANDLE: "@user", LINE_START: "", UNKNOWN: ""}
_PIECES_OF_A_KEY = 8  # more spell only noise, and would crowd out the words that follow
_PIECES_OF_A_TEXT = 4096  # the most pieces that a classifier reads


class Controls(NamedTuple):
    """The ids of the control tokens.

    Code adds them to a text's pieces, and no text can spell one.
    """

    first: int
    separator: int
    mask: int


def piece_text(key: str) -> str:
    """Return the text to tokenise for a key. Byte-level BPE knows a word's start by its space."""
    text = _STAND_INS.get(key, key)
    return f" {text}" if text[:1].isalnum() else text


class Pieces:
    def __init__(self, definition: str, controls: Controls) -> None:
        """`definition` is the content of a tokenizer.json."""
        from tokenizers import Tokenizer  # commands that need no pieces start sooner without it

        self.controls = controls
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.encode_special_tokens = True  # this reads a typed "[SEP]" as ordinary text
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def __len__(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    def split(self, key: str) -> list[int]:
        return list(self._tokenizer.encode(piece_text(key), add_special_tokens=False).ids)

    def encode(self, keys: Keys) -> list[int]:
        splits = {key: self.split(key)[:_PIECES_OF_A_KEY] for key in set(keys)}
        return [piece for key in keys for piece in splits[key]]

    def round_mask(self, before: Keys, after: Keys, window: int) -> tuple[list[int], int]:
        """Return a row of at most `window` ids with a mask between the two texts, and the mask's
        index.

        If one side is short, the other may use its share.
        """
        first, separator, mask = self.controls
        left, right, capacity = (
            self.encode(before[-window:]),
            self.encode(after[:window]),
            window - 3,
        )
        kept = min(len(left), max(capacity // 2, capacity - len(right)))
        return [
            first,
            *left[len(left) - kept :],
            mask,
            *right[: capacity - kept],
            separator,
        ], kept + 1

    def windows(self, keys: Keys, window: int) -> tuple[list[list[int]], bool]:
        """Cut a text into rows of equal length. Also return whether some of it was left out."""
        first, separator, _ = self.controls
        ids = self.encode(keys)
        read = np.array(ids[:_PIECES_OF_A_TEXT], int)
        parts = np.array_split(read, max(1, math.ceil(len(read) / (window - 2))))
        return [[first, *part.tolist(), separator] for part in parts], len(read) < len(ids)

    def spells(self, piece: int, key: str) -> bool:
        """Whether one piece is the whole of `key`, and not the sign for an unknown one."""
        return bool(self._tokenizer.decode([piece]).strip() == key)


def encoder_inputs(rows: Sequence[Sequence[int]]) -> dict[str, NDArray[np.int32]]:
    """Pad the rows on the right.

    The padding counts as a separate text, so no piece attends to it.
    """
    ids, present = padded_rows(np.concatenate(rows), list(map(len, rows)))
    return {
        "ids": ids,
        "positions": np.indices(ids.shape, np.int32)[1],
        "segments": np.zeros_like(ids),
        "texts": present.astype(np.int32),
    }


def window_inputs(texts: Sequence[Sequence[Sequence[int]]]) -> dict[str, NDArray[Any]]:
    """Return the inputs for texts of several windows.

    Each row of `owners` marks a text's windows.
    """
    owner = np.repeat(np.arange(len(texts)), [len(windows) for windows in texts])
    owners = (np.arange(len(texts))[:, None] == owner).astype(np.float32)
    return {**encoder_inputs([row for windows in texts for row in windows]), "owners": owners}
