"""A BERT's or a RoBERTa's bundle, loaded and warm, doing its jobs."""

from collections.abc import Collection

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import read_whole_words
from lafz.bundles.manifest import MASK_FILLER, OFFENSIVE_WORDS, TOKENIZER, Encoder
from lafz.jobs.arrays import best_first
from lafz.jobs.results import Classification, NextWords, Prediction
from lafz.jobs.served import ServedModel
from lafz.runtime.graphs import Floats, Graph, Runtime
from lafz.text.forms import display_form
from lafz.text.pieces import Controls, Pieces, encoder_inputs, window_inputs
from lafz.text.rows import Keys, keys_to_read
from lafz.text.tokens import Token, settle


class EncoderModel(ServedModel):
    def __init__(
        self, bundle: Bundle, encoder: Encoder, runtime: Runtime, tasks: Collection[str]
    ) -> None:
        super().__init__(bundle, tasks)
        self._window = encoder.window
        self._pieces = Pieces(bundle.text(TOKENIZER), Controls(*encoder.controls))
        self._words, counts, self._word_pieces = read_whole_words(bundle)
        self._counts = dict(zip(self._words, counts.tolist(), strict=True))
        offensive = set(bundle.text(OFFENSIVE_WORDS).splitlines())
        self._inoffensive = np.flatnonzero([word not in offensive for word in self._words])
        self._filler = Graph(bundle.path(MASK_FILLER), runtime)
        self.classifiers = {
            name: Graph(bundle.path(task.graph), runtime) for name, task in self.tasks.items()
        }
        self.provider = self._filler.provider
        self._warm()

    def fill_mask(
        self, before: list[Token], after: list[Token], top_k: int, allow_offensive: bool
    ) -> NextWords:
        """One mask stands for one piece, so only words of one piece are offered."""
        left, right = ([token.key for token in self.settled(side)] for side in (before, after))
        row, place = self._pieces.round_mask(left, right, self._window)
        log_chances = self._filler(**encoder_inputs([row]), places=np.array([place], np.int32))[0]
        offered = np.arange(len(self._words)) if allow_offensive else self._inoffensive
        chances = np.exp(log_chances[self._word_pieces[offered]])
        predictions = [
            Prediction(display_form(self._words[offered[i]]), float(chances[i]))
            for i in best_first(chances, top_k)
        ]
        return NextWords(self.language, self.name, predictions)

    def classify(self, tokens: list[Token], task: str) -> Classification:
        keys, more_words = keys_to_read(self.settled(tokens))
        logits, more_pieces = self._read(keys, task)
        scores = self.labellers[task].scores(keys, logits)
        label = next(iter(scores))
        return Classification(
            self.language, task, self.name, label, scores, more_words or more_pieces
        )

    def network_logits(self, keys: Keys, task: str) -> Floats:
        return self._read(keys, task)[0]

    def _read(self, keys: Keys, task: str) -> tuple[Floats, bool]:
        windows, more_pieces = self._pieces.windows(keys, self._window)
        return self.classifiers[task](**window_inputs([windows]))[0], more_pieces

    def settled(self, tokens: list[Token]) -> list[Token]:
        return settle(tokens, lambda key: self._counts.get(key, 0))

    def _warm(self) -> None:
        self.fill_mask([], [], 1, allow_offensive=True)
        for task in self.tasks:
            self.classify([], task)
