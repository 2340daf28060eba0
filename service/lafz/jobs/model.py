"""A CoCNN's bundle, loaded and warm, doing its jobs."""

from collections.abc import Collection, Sequence

from lafz.bundles.bundle import Bundle
from lafz.jobs.next_word.predictor import Typing
from lafz.jobs.parts import Parts
from lafz.jobs.requests import PredictNextRequest, SpellcheckRequest
from lafz.jobs.results import NextWords, SpellCheck
from lafz.jobs.served import ServedModel, Tokens, unsupported_job
from lafz.jobs.spelling.checker import Checking, apply_corrections
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import Floats, Graph, Runtime, warm_sizes
from lafz.text.rows import Keys, classifier_inputs
from lafz.text.tokens import settle, tokenise


class Model(ServedModel):
    def __init__(
        self, bundle: Bundle, runtime: Runtime, cache: CnnvecCache, tasks: Collection[str]
    ) -> None:
        super().__init__(bundle, tasks)
        self.parts = parts = Parts(bundle, runtime, cache)
        self.network, self._lexicon = parts.network, parts.lexicon
        self.provider, self.cnnvec_source = self.network.provider, self.network.cnnvec_source
        self._predictor = parts.predictor()
        self._checker = parts.checker(self.manifest.spelling) if self.manifest.spelling else None
        self.classifiers = {
            name: Graph(bundle.path(task.graph), runtime) for name, task in self.tasks.items()
        }
        self._warm()

    def predict_next(self, texts: Sequence[tuple[PredictNextRequest, Tokens]]) -> list[NextWords]:
        typings = [
            Typing(
                [token.key for token in self.settled(tokens)],
                request.prefix.strip(),
                request.top_k,
                request.allow_offensive,
            )
            for request, tokens in texts
        ]
        return [NextWords(self.language, self.name, p) for p in self._predictor.predict(typings)]

    def spellcheck(self, texts: Sequence[tuple[SpellcheckRequest, Tokens]]) -> list[SpellCheck]:
        if self._checker is None:
            raise unsupported_job(self.name, "spellcheck")
        checkings = [
            Checking(
                request.text,
                self.settled(tokens),
                request.method,
                request.top_k,
                request.known_words,
                request.allow_offensive,
                request.context,
            )
            for request, tokens in texts
        ]
        return [
            SpellCheck(self.language, self.name, apply_corrections(checking.text, errors), errors)
            for checking, errors in zip(checkings, self._checker.check(checkings), strict=True)
        ]

    def read(self, rows: Sequence[Keys], task: str) -> tuple[Floats, Sequence[bool]]:
        inputs = classifier_inputs(rows, self.network.alphabet, self.network.word_ids)
        return self.classifiers[task](**inputs), [False] * len(rows)

    def settled(self, tokens: Tokens) -> Tokens:
        return settle(tokens, self._lexicon.count)

    def _warm(self) -> None:
        """Runs every graph, so that a bundle that cannot answer fails now and not for a caller."""
        unknown = "".join(self._lexicon.words[-3:])
        text = " ".join([*self._lexicon.words[-self.network.context_words :], unknown])
        tokens = tokenise(text)
        for size in warm_sizes(self.provider):
            self.predict_next([(PredictNextRequest(), tokens)] * size)
            for task in self.tasks:
                self.classify([tokens] * size, task)
        if "spellcheck" in self.jobs:
            self.spellcheck([(SpellcheckRequest(text=text, method="cosine"), tokens)])
