"""A CoCNN's bundle, loaded and warm, doing its jobs."""

from collections.abc import Collection, Iterable

from lafz.bundles.bundle import Bundle
from lafz.errors import RequestError
from lafz.jobs.parts import Parts
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.jobs.served import ServedModel, unsupported_job
from lafz.jobs.spelling.checker import Method, apply_corrections
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import Floats, Graph, Runtime
from lafz.text.rows import Keys, classifier_inputs, keys_to_read
from lafz.text.scripts import letters_by_script
from lafz.text.tokens import Token, settle, tokenise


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

    def predict_next(
        self, tokens: list[Token], prefix: str, top_k: int, allow_offensive: bool
    ) -> NextWords:
        keys = [token.key for token in self.settled(tokens)]
        predictions = self._predictor.predict(keys, prefix, top_k, allow_offensive)
        return NextWords(self.language, self.name, predictions)

    def spellcheck(
        self,
        text: str,
        tokens: list[Token],
        method: Method,
        top_k: int,
        known_words: Iterable[str],
        allow_offensive: bool,
        context: bool = True,
    ) -> SpellCheck:
        if self._checker is None:
            raise unsupported_job(self.name, "spellcheck")
        scripts, script = letters_by_script(text), self.manifest.script
        if scripts and script not in scripts:
            raise RequestError(
                "wrong_script",
                f"The text has no {script} letters, so it cannot be checked as {self.language}. "
                "Name its own language or, if it is in a legacy font, convert it to Unicode.",
            )
        errors = self._checker.check(
            text,
            self.settled(tokens),
            method=method,
            top_k=top_k,
            known_words=known_words,
            allow_offensive=allow_offensive,
            context=context,
        )
        return SpellCheck(self.language, self.name, apply_corrections(text, errors), errors)

    def classify(self, tokens: list[Token], task: str) -> Classification:
        keys, truncated = keys_to_read(self.settled(tokens))
        scores = self.labellers[task].scores(keys, self.network_logits(keys, task))
        return Classification(self.language, task, self.name, next(iter(scores)), scores, truncated)

    def network_logits(self, keys: Keys, task: str) -> Floats:
        inputs = classifier_inputs([keys], self.network.alphabet, self.network.word_ids)
        logits: Floats = self.classifiers[task](**inputs)[0]
        return logits

    def settled(self, tokens: list[Token]) -> list[Token]:
        return settle(tokens, self._lexicon.count)

    def _warm(self) -> None:
        """Runs every graph, so that a bundle that cannot answer fails now and not for a caller."""
        self._predictor.predict([], "", 1, allow_offensive=False)
        for task in self.tasks:
            self.classify([], task)
        if "spellcheck" in self.jobs:
            unknown = "".join(self._lexicon.words[-3:])
            self.spellcheck(unknown, tokenise(unknown), "hybrid", 1, [], allow_offensive=False)
