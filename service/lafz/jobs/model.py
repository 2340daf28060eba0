"""A CoCNN's bundle, loaded and warm, doing its jobs."""

from collections.abc import Collection, Iterable, Sequence

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import Lexicon
from lafz.errors import RequestError
from lafz.jobs.classification import Classifier
from lafz.jobs.next_word import NextWordPredictor
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.jobs.served import ServedModel, unsupported_job
from lafz.jobs.spelling.checker import Method, SpellChecker, apply_corrections
from lafz.jobs.spelling.doubts import DoubtFinder
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Graph, Runtime
from lafz.text.rows import keys_to_read
from lafz.text.scripts import letters_by_script
from lafz.text.tokens import LINE_START, Token, settle, tokenise


class Model(ServedModel):
    def __init__(
        self, bundle: Bundle, runtime: Runtime, cache: CnnvecCache, tasks: Collection[str]
    ) -> None:
        super().__init__(bundle, tasks)
        self.network = Cocnn(bundle, runtime, cache)
        self.provider, self.cnnvec_source = self.network.provider, self.network.cnnvec_source
        self._lexicon = lexicon = Lexicon.read(bundle)
        self._predictor = NextWordPredictor(self.network, lexicon)
        self._checker = None
        if spelling := self.manifest.spelling:
            finder = DoubtFinder(bundle, spelling, self.network, lexicon, runtime)
            self._checker = SpellChecker(finder, spelling, lexicon)
        self.classifiers = {
            name: Classifier(self.network, Graph(bundle.path(task.graph), runtime), task.labels)
            for name, task in self.tasks.items()
        }
        self._warm()

    def predict_next(
        self, tokens: list[Token], prefix: str, top_k: int, allow_offensive: bool
    ) -> NextWords:
        keys = [token.key for token in self._settle(tokens)]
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
            self._settle(tokens),
            method=method,
            top_k=top_k,
            known_words=known_words,
            allow_offensive=allow_offensive,
        )
        return SpellCheck(self.language, self.name, apply_corrections(text, errors), errors)

    def classify(self, tokens: list[Token], task: str) -> Classification:
        keys, truncated = keys_to_read(self._settle(tokens))
        scores = self.classifiers[task].scores(keys)
        return Classification(self.language, task, self.name, next(iter(scores)), scores, truncated)

    def _settle(self, tokens: list[Token]) -> Sequence[Token]:
        return settle(tokens, self._lexicon.count)

    def _warm(self) -> None:
        """Runs every graph, so that a bundle that cannot answer fails now and not for a caller."""
        self._predictor.predict([], "", 1, allow_offensive=False)
        for classifier in self.classifiers.values():
            classifier.scores([LINE_START])
        if "spellcheck" in self.jobs:
            unknown = "".join(self._lexicon.words[-3:])
            self.spellcheck(unknown, tokenise(unknown), "hybrid", 1, [], allow_offensive=False)
