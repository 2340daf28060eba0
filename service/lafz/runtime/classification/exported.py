"""Run a text classifier that Hugging Face's exporter wrote, as `transformers` does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from lafz.bundles.exported import CONFIG, GRAPH, TOKENIZER, ExportedConfig, unusable
from lafz.common.arrays import indices_by, sigmoid, softmax
from lafz.common.slices import Steps, gather, runs_of
from lafz.runtime.components import Components

_INPUTS = "input_ids", "attention_mask", "token_type_ids", "position_ids"


class ExportedClassifier:
    def __init__(self, components: Components) -> None:
        bundle, (task,) = components.bundle, components.manifest.tasks.values()
        self.config, self.labels, folder = bundle.config(ExportedConfig), task.labels, bundle.folder
        content = bundle.read(TOKENIZER)
        try:
            self._tokenizer = Tokenizer.from_buffer(content)
        except ValueError as error:
            raise unusable(folder, f"{TOKENIZER} is invalid ({error})") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.config.max_tokens)
        try:
            self._graph = components.graphs.graph(GRAPH)
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise unusable(folder, f"{GRAPH} cannot be opened ({error})") from error
        if others := [name for name in self._graph.inputs if name not in _INPUTS]:
            raise unusable(
                folder, f"{GRAPH} needs the input {others[0]}, which a text does not give"
            )
        # A quantised graph's answer depends on its batch, so on a CPU each text runs alone.
        self._batch_size = components.runtime.run_size(1)
        if (shape := self._logits([[0, 0]], [[0, 0]]).shape) != (1, len(task.labels)):
            cause = f"gives the shape {shape}, and not a score for each of the labels in {CONFIG}"
            raise unusable(folder, f"{GRAPH} {cause}")

    def __call__(self, texts: Sequence[str]) -> Steps[list[tuple[list[float], bool]]]:
        """Return each text's scores, and whether it was too long to read whole."""
        encodings = yield from gather(map(self._tokenizer.encode, texts), 1)
        scores = np.empty((len(texts), len(self.labels)))
        for indices in indices_by(map(len, encodings)).values():
            for run in runs_of(indices, self._batch_size):
                ids = [encodings[i].ids or [0] for i in run]
                logits = self._logits(ids, [encodings[i].type_ids or [0] for i in run])
                scores[run] = list(map(sigmoid if self.config.multi_label else softmax, logits))
                yield
        return [
            (row, bool(e.overflowing)) for row, e in zip(scores.tolist(), encodings, strict=True)
        ]

    def _logits(self, ids: list[list[int]], types: list[list[int]]) -> NDArray[np.float64]:
        tokens = np.array(ids, np.int64)
        positions = np.arange(tokens.shape[1], dtype=np.int64) + np.zeros_like(tokens)
        arrays = tokens, np.ones_like(tokens), np.array(types, np.int64), positions
        return self._graph(**dict(zip(_INPUTS, arrays, strict=True)))[0].astype(float)
