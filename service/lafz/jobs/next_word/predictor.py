"""Predict the next word, or complete the one being typed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.next_word.completions import Completer
from lafz.jobs.next_word.guess import Guesses, Query
from lafz.jobs.results import Prediction
from lafz.text.forms import match_capitals, normalise
from lafz.text.rows import Keys
from lafz.text.tokens import LONGEST_WORD

Guess = Callable[[Sequence[Query]], Guesses]

_TEXTS_A_RUN = 64


class Typing(NamedTuple):
    keys: Keys
    prefix: str = ""
    top_k: int = 5
    allow_offensive: bool = False


class NextWordPredictor:
    def __init__(self, completer: Completer, lexicon: Lexicon, guess: Guess) -> None:
        self._completer, self._lexicon, self._guess = completer, lexicon, guess
        self._is_offensive = np.zeros(len(lexicon.counts), bool)
        self._is_offensive[lexicon.rows(lexicon.offensive)] = True

    def predict(self, typings: Sequence[Typing]) -> list[list[Prediction]]:
        answers: list[list[Prediction]] = [[] for _ in typings]
        asked = [(at, query) for at, typing in enumerate(typings) if (query := self._query(typing))]
        for first in range(0, len(asked), _TEXTS_A_RUN):
            places, queries = zip(*asked[first : first + _TEXTS_A_RUN], strict=True)
            found = self._best(self._guess(queries), [typings[at] for at in places])
            for at, predictions in zip(places, found, strict=True):
                answers[at] = predictions
        return answers

    def _query(self, typing: Typing) -> Query | None:
        """None if no word begins with the prefix."""
        if len(typing.prefix) > LONGEST_WORD:
            return None
        if not (typed := normalise(typing.prefix)):
            return Query(typing.keys, None, typing.top_k)
        completions = self._completer(typed)
        return Query(typing.keys, completions, typing.top_k) if completions else None

    def _best(self, guesses: Guesses, typings: Sequence[Typing]) -> list[list[Prediction]]:
        allowed = np.array([typing.allow_offensive for typing in typings])
        order = np.lexsort((-guesses.chances, guesses.owners))
        order = order[(allowed[guesses.owners] | ~self._is_offensive[guesses.rows])[order]]
        bounds = guesses.owners[order].searchsorted(np.arange(len(typings) + 1)).tolist()
        rows, chances = guesses.rows[order].tolist(), guesses.chances[order].tolist()
        words, display = self._lexicon.words, self._lexicon.display
        return [
            [
                Prediction(match_capitals(display(words[rows[i]]), typing.prefix), chances[i])
                for i in range(start, end)[: typing.top_k]
            ]
            for typing, start, end in zip(typings, bounds, bounds[1:], strict=False)
        ]
