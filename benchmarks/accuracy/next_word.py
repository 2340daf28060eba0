"""Next word: the service, its parts, and KenLM."""

import heapq
import subprocess
import tempfile
from bisect import bisect_left
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from benchmarks.accuracy.editing import plain_form
from benchmarks.accuracy.figures import Figures, ratio, share
from benchmarks.accuracy.material import Material
from lafz.common.arrays import Floats
from lafz.engine.model import Model
from lafz.jobs.job import outcomes_of
from lafz.jobs.next_word.job import PREDICT_NEXT
from lafz.jobs.next_word.predictor import NextWordPredictor
from lafz.jobs.next_word.reranker import Reranker
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.text.scripts import is_word_in
from lafz.text.tokens import LINE_START, keys_of
from lafz_training.data.corpus import Corpus

Predict = Callable[[str, str], list[str]]  # from a text and a prefix to the best three keys

_COMMONEST_TRIED = 100


def score(predict: Predict, material: Material) -> Figures:
    cases = material.positions()
    offered = [(word, predict(text, "")) for text, word in cases]
    completed = [word in predict(text, word[:2]) for text, word in cases if len(word) > 3]
    return {
        "First": share([word in words[:1] for word, words in offered]),
        "In the first 3": share([word in words for word, words in offered]),
        "In the first 3 after two letters": share(completed),
    }


def score_keys(predict: Predict, material: Material) -> Figures:
    """Measure the keys saved. A tap on one of three offers finishes the word and adds a space."""

    def keys_saved(before: list[str], word: str) -> int:
        offers = (map(plain_form, predict(" ".join(before), word[:n])) for n in range(len(word)))
        return next(
            (len(word) - n for n, offered in enumerate(offers) if plain_form(word) in offered), 0
        )

    saved = [
        (
            sum(keys_saved(words[:index], word) for index, word in enumerate(words)),
            len(" ".join(words)) + 1,
        )
        for words in material.messages()
    ]
    return {"Keys saved": ratio(saved)}


class _NetworkAlone(Reranker):
    def logits(self, features: Floats) -> Floats:
        return features[:, self.shortlister.names.index("prior")].copy()


def lafz(model: Model, *, reranked: bool = True, fuzzy: bool = False) -> Predict:
    components = model.components
    predictor = (
        model.answerer(PREDICT_NEXT) if reranked else NextWordPredictor(components, _NetworkAlone)
    )

    def predict(text: str, prefix: str) -> list[str]:
        request = PredictNextRequest(text=text, prefix=prefix, top_k=3, fuzzy=fuzzy)
        (answer,) = outcomes_of(predictor([request]))
        if isinstance(answer, Exception):
            raise answer
        return [components.tokeniser.normalise(offer.word) for offer in answer.predictions]

    return predict


class Kenlm:
    """An unpruned Kneser-Ney 5-gram model of a corpus, in Lafz's tokens."""

    def __init__(self, material: Material, corpus: Corpus) -> None:
        import kenlm

        self._corpus = corpus
        self._new_state, self._tokeniser = kenlm.State, material.tokeniser
        with tempfile.TemporaryDirectory() as scratch:
            text, arpa = Path(scratch, "corpus.txt"), Path(scratch, "model.arpa")
            tokens = " ".join(map(corpus.keys.__getitem__, corpus.stream[1:].tolist()))
            text.write_text(tokens.replace(f" {LINE_START} ", "\n") + "\n", "utf-8")
            command = ["lmplz", "-o", "5", "-S", "2G", "-T", scratch]
            subprocess.run(
                [*command, "--text", text, "--arpa", arpa], check=True, capture_output=True
            )
            self._model = kenlm.Model(str(arpa))
        self._ids = {key: i for i, key in enumerate(corpus.keys)}
        self._words = sorted(key for key in corpus.keys if is_word_in(key, material.script))
        self._is_word = set(self._words)
        self._pairs = np.unique(corpus.stream[:-1].astype(np.int64) << 32 | corpus.stream[1:])
        self._commonest = self._best(self._words, self._state([], False), _COMMONEST_TRIED)

    def __call__(self, text: str, prefix: str) -> list[str]:
        keys = keys_of(self._tokeniser(text, self._corpus.counts.__getitem__))
        if prefix:
            start, end = (bisect_left(self._words, prefix + last) for last in ("", "\U0010ffff"))
            words: Iterable[str] = self._words[start:end]
        else:
            # Any word that never followed the last one keeps its unigram's rank.
            last = self._ids.get(keys[-1] if keys else LINE_START, -1)
            pairs = self._pairs[slice(*self._pairs.searchsorted([last << 32, last + 1 << 32]))]
            followers = map(self._corpus.keys.__getitem__, (pairs & 2**32 - 1).tolist())
            words = sorted(self._is_word.intersection(followers).union(self._commonest))
        return self._best(words, self._state(keys, True), 3)

    def _state(self, keys: list[str], starts_a_line: bool) -> object:
        state = self._new_state()
        (self._model.BeginSentenceWrite if starts_a_line else self._model.NullContextWrite)(state)
        for key in keys:
            self._model.BaseScore(state, key, state := self._new_state())
        return state

    def _best(self, words: Iterable[str], state: object, count: int) -> list[str]:
        unused = self._new_state()
        return heapq.nlargest(count, words, lambda word: self._model.BaseScore(state, word, unused))
