"""Predict the word that a mask stands for."""

from collections.abc import Sequence

import numpy as np

from lafz.common.arrays import Floats, best_first
from lafz.jobs.fill_mask.schema import MASK, MASK_FILLER, FillMaskRequest
from lafz.jobs.job import Slices
from lafz.jobs.predictions import NextWords, Prediction
from lafz.runtime.components import Components
from lafz.text.pieces import encoder_inputs
from lafz.text.rows import runs_of_like_length
from lafz.text.withheld import Standing

_PIECES_PER_RUN = 512


class MaskFiller:
    def __init__(self, components: Components) -> None:
        self._components, self._subwords = components, components.subwords
        self._graph = components.graphs.open(MASK_FILLER)
        standings = map(components.withheld.standing, self._subwords.whole_words)
        self._inoffensive = np.flatnonzero(
            [standing is not Standing.OFFENSIVE for standing in standings]
        )

    def __call__(self, requests: Sequence[FillMaskRequest]) -> Slices[NextWords]:
        components, rows, masks = self._components, [], []
        for request in requests:
            left, right = request.text.split(MASK)
            before = yield from components.keys(left)
            after = yield from components.keys(right)
            row, mask = self._subwords.pieces.round_mask(before, after, self._subwords.window)
            rows.append(row)
            masks.append(mask)
            yield None
        capacity, padded = components.runtime.run_size(_PIECES_PER_RUN), components.runtime.padded
        for run in runs_of_like_length([len(row) for row in rows], capacity):
            bare = encoder_inputs([rows[index] for index in run])
            inputs = {name: padded(values, 2) for name, values in bare.items()}
            indices = np.arange(len(run)) * inputs["ids"].shape[1] + [masks[index] for index in run]
            (filled,) = self._graph(**inputs, places=padded(indices.astype(np.int32)))
            yield {
                index: self._offer(requests[index], filling)
                for index, filling in zip(run, filled, strict=False)
            }

    def _offer(self, request: FillMaskRequest, log_probabilities: Floats) -> NextWords:
        """Choose the words to offer.

        A mask stands for one piece, so each word must be one piece.
        """
        words, model = self._subwords.whole_words, self._components.manifest
        offered = np.arange(len(words)) if request.allow_offensive else self._inoffensive
        probabilities = np.exp(log_probabilities[self._subwords.whole_word_ids[offered]])
        display = self._components.tokeniser.display_form
        predictions = [
            Prediction(display(words[offered[i]]), float(probabilities[i]))
            for i in best_first(probabilities, request.top_k)
        ]
        return NextWords(model.language, model.name, predictions)
