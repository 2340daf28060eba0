"""A model that loads when it is first asked, so that a script pays only for what it uses."""

import threading
from collections.abc import Callable, Collection, Sequence

from lafz.bundles.bundle import Bundle
from lafz.errors import LafzError
from lafz.jobs.requests import FillMaskRequest, PredictNextRequest, SpellcheckRequest
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.jobs.served import ServedModel, Tokens


class DeferredModel(ServedModel):
    def __init__(
        self,
        bundle: Bundle,
        tasks: Collection[str],
        provider: str,
        load: Callable[[Bundle], ServedModel],
    ) -> None:
        super().__init__(bundle, tasks)
        self.provider, self._bundle, self._load = provider, bundle, load
        self._model: ServedModel | LafzError | None = None
        self._loading = threading.Lock()

    def predict_next(self, texts: Sequence[tuple[PredictNextRequest, Tokens]]) -> list[NextWords]:
        return self._loaded().predict_next(texts)

    def spellcheck(self, texts: Sequence[tuple[SpellcheckRequest, Tokens]]) -> list[SpellCheck]:
        return self._loaded().spellcheck(texts)

    def fill_mask(self, texts: Sequence[tuple[FillMaskRequest, Tokens, Tokens]]) -> list[NextWords]:
        return self._loaded().fill_mask(texts)

    def classify(self, texts: Sequence[Tokens], task: str) -> list[Classification]:
        return self._loaded().classify(texts, task)

    def _loaded(self) -> ServedModel:
        """A failure is kept too, or each text of a list would try the load again."""
        with self._loading:
            try:
                self._model = self._model or self._load(self._bundle)
            except LafzError as error:
                self._model = error
        if isinstance(self._model, LafzError):
            raise self._model.with_traceback(None)
        return self._model
