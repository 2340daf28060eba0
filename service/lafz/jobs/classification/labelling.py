"""Label texts of any length."""

from collections.abc import Sequence

import numpy as np

from lafz.common.arrays import indices_by, softmax
from lafz.common.slices import Steps, gather
from lafz.jobs.classification.chunks import Passage, passages_of
from lafz.jobs.classification.classifier import Classifier, Logits
from lafz.jobs.classification.evidence import find_evidence, log_odds
from lafz.jobs.classification.reader import Reader
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.job import Slices
from lafz.runtime.components import Components
from lafz.text.rows import WORDS_READ, keys_to_read, runs_of_like_length
from lafz.text.tokens import Kind, Token

# In a text longer than a post, polite words would drown one abusive sentence.
_WORDS_OF_A_POST, _WORDS_FOR_ABUSE = 64, 20
_CHARACTERS_TOGETHER, _SPREAD = 16_384, 8
_PASSAGES_PER_SLICE = 4


class ClassificationJob:
    def __init__(self, components: Components) -> None:
        self._model, self._read = components.manifest, Reader(components)
        self._by_task = {name: Classifier(components, name) for name in components.manifest.tasks}

    def __call__(self, requests: Sequence[ClassifyRequest]) -> Slices[Classification]:
        """Classify the requests, the shortest texts first."""
        for task, indices in indices_by(request.task for request in requests).items():
            lengths = [len(requests[index].text) for index in indices]
            for run in runs_of_like_length(lengths, _CHARACTERS_TOGETHER, _SPREAD):
                yield from self._label(task, {indices[i]: requests[indices[i]] for i in run})

    def _label(self, task: str, requests: dict[int, ClassifyRequest]) -> Slices[Classification]:
        classifier, texts, spans = self._by_task[task], {}, {}
        passages: list[Passage] = []
        for index, request in requests.items():
            texts[index] = yield from self._read(request.text)
            is_long = [t.kind for t in texts[index]].count(Kind.WORD) > _WORDS_OF_A_POST
            size = _WORDS_FOR_ABUSE if classifier.task.harmless and is_long else WORDS_READ
            text_passages = yield from gather(passages_of(texts[index], size), _PASSAGES_PER_SLICE)
            spans[index] = slice(len(passages), len(passages) + len(text_passages))
            passages += text_passages
        rows = yield from gather(
            (keys_to_read(passage)[0] for passage in passages), 4 * _PASSAGES_PER_SLICE
        )
        logits, cut = yield from classifier.logits(rows)
        answers = {}
        for index, span in spans.items():
            answers[index] = yield from self._answer(
                requests[index], texts[index], passages[span], logits[span], bool(cut[span].any())
            )
        yield answers

    def _answer(
        self,
        request: ClassifyRequest,
        tokens: Sequence[Token],
        passages: Sequence[Passage],
        logits: Logits,
        truncated: bool,
    ) -> Steps[Classification]:
        """Combine a text's chunks.

        For abuse the worst decides; otherwise each counts by its length.
        """
        classifier, model = self._by_task[request.task], self._model
        labels, harmless = classifier.task.labels, classifier.task.harmless
        if len(passages) == 1:
            whole = logits[0]
        elif harmless:
            worst = int(log_odds(logits, labels.index(harmless)).argmin())
            whole, tokens = logits[worst], passages[worst]
        else:
            whole = np.average(logits, axis=0, weights=list(map(len, passages)))
        scores = dict(
            sorted(zip(labels, softmax(whole).tolist(), strict=True), key=lambda p: -p[1])
        )
        label, evidence = next(iter(scores)), []
        if request.explain:
            evidence = yield from find_evidence(
                classifier, request.text, tokens, labels.index(label)
            )
        return Classification(
            model.language, request.task, model.name, label, scores, truncated, evidence=evidence
        )
