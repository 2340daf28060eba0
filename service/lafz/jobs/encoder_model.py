"""A BERT's or a RoBERTa's bundle, loaded and warm, doing its jobs."""

from collections.abc import Collection, Sequence

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import read_whole_words
from lafz.bundles.manifest import MASK_FILLER, OFFENSIVE_WORDS, TOKENIZER, Encoder
from lafz.jobs.arrays import best_first
from lafz.jobs.requests import MASK, FillMaskRequest
from lafz.jobs.results import NextWords, Prediction
from lafz.jobs.served import ServedModel, Tokens
from lafz.runtime.graphs import Floats, Graph, Runtime, warm_sizes
from lafz.text.forms import display_form
from lafz.text.pieces import Controls, Pieces, encoder_inputs, window_inputs
from lafz.text.rows import Keys, runs_of_like_length
from lafz.text.tokens import settle, tokenise

_PIECES_A_RUN = 512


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

    def fill_mask(self, texts: Sequence[tuple[FillMaskRequest, Tokens, Tokens]]) -> list[NextWords]:
        rows, masks = zip(*(self._round_mask(*sides) for _, *sides in texts), strict=True)
        answers = {}
        for run in runs_of_like_length([len(row) for row in rows], _PIECES_A_RUN):
            inputs = encoder_inputs([rows[at] for at in run])
            places = np.arange(len(run)) * inputs["ids"].shape[1] + [masks[at] for at in run]
            filled = self._filler(**inputs, places=places.astype(np.int32))
            for at, log_chances in zip(run, filled, strict=True):
                answers[at] = self._offer(texts[at][0], log_chances)
        return [answers[at] for at in range(len(texts))]

    def read(self, rows: Sequence[Keys], task: str) -> tuple[Floats, Sequence[bool]]:
        windows, cut = zip(
            *(self._pieces.windows(keys, self._window) for keys in rows), strict=True
        )
        return self.classifiers[task](**window_inputs(windows)), cut

    def settled(self, tokens: Tokens) -> Tokens:
        return settle(tokens, lambda key: self._counts.get(key, 0))

    def _round_mask(self, before: Tokens, after: Tokens) -> tuple[list[int], int]:
        left, right = ([token.key for token in self.settled(side)] for side in (before, after))
        return self._pieces.round_mask(left, right, self._window)

    def _offer(self, request: FillMaskRequest, log_chances: Floats) -> NextWords:
        """One mask stands for one piece, so only words of one piece are offered."""
        offered = np.arange(len(self._words)) if request.allow_offensive else self._inoffensive
        chances = np.exp(log_chances[self._word_pieces[offered]])
        predictions = [
            Prediction(display_form(self._words[offered[i]]), float(chances[i]))
            for i in best_first(chances, request.top_k)
        ]
        return NextWords(self.language, self.name, predictions)

    def _warm(self) -> None:
        tokens = tokenise(" ".join(self._words[:16]))
        for size in warm_sizes(self.provider):
            self.fill_mask([(FillMaskRequest(text=MASK), tokens, [])] * size)
            for task in self.tasks:
                self.classify([tokens] * size, task)
