"""Predict the next word, or complete the one being typed."""

from collections.abc import Callable

import numpy as np

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.arrays import best_first
from lafz.jobs.next_word.guess import Guess, Guesser
from lafz.jobs.results import Prediction
from lafz.text.forms import match_capitals, normalise
from lafz.text.rows import Keys
from lafz.text.tokens import LONGEST_WORD

Revise = Callable[[Keys, Guess], Guess]


class NextWordPredictor:
    def __init__(self, guesser: Guesser, lexicon: Lexicon, revise: Revise) -> None:
        self._guesser, self._lexicon, self._revise = guesser, lexicon, revise
        self._is_offensive = np.zeros(len(lexicon.counts), bool)
        self._is_offensive[lexicon.rows(lexicon.offensive)] = True

    def predict(
        self, keys: Keys, prefix: str, top_k: int, allow_offensive: bool
    ) -> list[Prediction]:
        if len(prefix) > LONGEST_WORD or not (
            guess := self._guesser.guess(keys, normalise(prefix))
        ):
            return []
        guess = self._revise(keys, guess)
        rows, chances = guess.rows, guess.chances
        if not allow_offensive:
            offered = ~self._is_offensive[rows]
            rows, chances = rows[offered], chances[offered]
        lexicon = self._lexicon
        return [
            Prediction(
                match_capitals(lexicon.display(lexicon.words[rows[i]]), prefix), float(chances[i])
            )
            for i in best_first(chances, top_k)
        ]
