"""Label texts of any length."""

from collections.abc import Sequence

import numpy as np

from lafz.bundles.manifest import Task
from lafz.common.arrays import indices_by, softmax
from lafz.common.slices import Steps, gather
from lafz.jobs.classification.chunks import Passage, passages_of
from lafz.jobs.classification.evidence import find_evidence, log_odds
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.job import Slices
from lafz.jobs.posts import groups_of_posts
from lafz.runtime.classification.classifier import Classifier, Logits
from lafz.runtime.classification.scanning import scan_posts
from lafz.runtime.components import Components
from lafz.text.rows import WORDS_READ, keys_to_read
from lafz.text.tokens import Kind, Token

# In a text longer than a post, polite words would drown one abusive sentence.
_WORDS_OF_A_POST, _WORDS_FOR_ABUSE = 64, 20
_PASSAGES_PER_SLICE = 4


class ClassificationJob:
    def __init__(self, components: Components) -> None:
        self._model = components.manifest
        self._by_task = {
            name: components.shared(Classifier, name) for name in components.manifest.tasks
        }

    def __call__(self, requests: Sequence[ClassifyRequest]) -> Slices[Classification]:
        """Classify the requests, the shortest texts first."""
        for task, indices in indices_by(request.task for request in requests).items():
            label = self._by_excerpts if self._by_task[task].task.categories else self._label
            for group in groups_of_posts([requests[index] for index in indices]):
                yield from label(task, {indices[i]: requests[indices[i]] for i in group})

    def _by_excerpts(
        self, task: str, requests: dict[int, ClassifyRequest]
    ) -> Slices[Classification]:
        """Give the very score of /moderate."""
        classifier, answers = self._by_task[task], {}
        scans = yield from scan_posts(classifier, [request.text for request in requests.values()])
        for (index, request), scan in zip(requests.items(), scans, strict=True):
            worst = scan.probabilities[:, 0].argmax()
            (start, end), abuse = scan.excerpts[worst], scan.probabilities.item(worst, 0)
            labels, harmless = classifier.task.labels, classifier.task.harmless
            scores = [1 - abuse if label == harmless else abuse for label in labels]
            answers[index] = yield from self._answer(request, scan.tokens[start:end], scores, False)
        yield answers

    def _label(self, task: str, requests: dict[int, ClassifyRequest]) -> Slices[Classification]:
        classifier, texts, spans = self._by_task[task], {}, {}
        passages: list[Passage] = []
        for index, request in requests.items():
            texts[index] = yield from classifier.read(request.text)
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
            tokens, whole = _combined(classifier.task, texts[index], passages[span], logits[span])
            scores, truncated = softmax(whole).tolist(), bool(cut[span].any())
            answers[index] = yield from self._answer(requests[index], tokens, scores, truncated)
        yield answers

    def _answer(
        self, request: ClassifyRequest, tokens: Sequence[Token], row: list[float], truncated: bool
    ) -> Steps[Classification]:
        """`tokens` are those that decided the scores."""
        classifier, model = self._by_task[request.task], self._model
        labels = classifier.task.labels
        scores = dict(sorted(zip(labels, row, strict=True), key=lambda pair: -pair[1]))
        label, evidence = next(iter(scores)), []
        if request.explain:
            evidence = yield from find_evidence(
                classifier, request.text, tokens, labels.index(label)
            )
        return Classification(
            model.language,
            request.task,
            model.name,
            label,
            scores,
            truncated,
            evidence=evidence,
            labels=[label],
        )


def _combined(
    task: Task, tokens: Sequence[Token], passages: Sequence[Passage], logits: Logits
) -> tuple[Sequence[Token], Logits]:
    """Combine a text's chunks. For harm the worst decides; otherwise each counts by its length."""
    if len(passages) == 1:
        return tokens, logits[0]
    if task.harmless:
        worst = int(log_odds(logits, task.labels.index(task.harmless)).argmin())
        return passages[worst], logits[worst]
    return tokens, np.average(logits, axis=0, weights=list(map(len, passages)))
