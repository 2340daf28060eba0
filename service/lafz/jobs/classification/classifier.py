"""From a text to the chances of a task's labels."""

from collections.abc import Sequence

from lafz.arrays import Floats, places_by, softmax
from lafz.bundles.sparse import SparseBranch
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.job import Slices
from lafz.runtime.components import Components
from lafz.text.rows import keys_to_read, runs_of_like_length
from lafz.text.tokens import Keys

_TOKENS_A_RUN = 512


class Classifier:
    """Of one task."""

    def __init__(self, components: Components, name: str) -> None:
        self._task = task = components.manifest.tasks[name]
        self._encoder, self._graph = components.text_encoder, components.graphs.open(task.graph)
        self._padded, path = components.runtime.padded, components.bundle.path
        self.sparse = SparseBranch.read(path(task.blend.file)) if task.blend else None

    def network_logits(self, rows: Sequence[Keys]) -> tuple[Floats, Sequence[bool]]:
        """Each row's, and whether the network left some of the row unread."""
        inputs, cut = self._encoder.classifier_inputs(rows)
        padded = {name: self._padded(values, 2) for name, values in inputs.items()}
        return self._graph(**padded)[0][: len(rows)], cut

    def scores(self, keys: Keys, network_logits: Floats) -> dict[str, float]:
        """Best first."""
        logits, blend = network_logits.astype(float), self._task.blend
        if blend and self.sparse:
            logits = blend.network * logits + blend.sparse * self.sparse.logits(keys)
        chances = zip(self._task.labels, softmax(logits).tolist(), strict=True)
        return dict(sorted(chances, key=lambda pair: -pair[1]))


class Classifiers:
    """Of all a model's tasks."""

    def __init__(self, components: Components) -> None:
        self._components = components
        self._by_task = {name: Classifier(components, name) for name in components.manifest.tasks}

    def __call__(self, requests: Sequence[ClassifyRequest]) -> Slices[Classification]:
        room = self._components.runtime.run_size(_TOKENS_A_RUN)
        for task, places in places_by(request.task for request in requests).items():
            texts = []
            for at in places:
                texts.append(keys_to_read((yield from self._components.tokens(requests[at].text))))
            for run in runs_of_like_length([len(keys) for keys, _ in texts], room):
                answers = self._classify(task, [texts[i] for i in run])
                yield {places[i]: answer for i, answer in zip(run, answers, strict=True)}

    def _classify(self, task: str, texts: Sequence[tuple[Keys, bool]]) -> list[Classification]:
        classifier, model = self._by_task[task], self._components.manifest
        logits, cut = classifier.network_logits([keys for keys, _ in texts])
        answers = []
        for (keys, has_more), own, is_cut in zip(texts, logits, cut, strict=True):
            scores = classifier.scores(keys, own)
            label, truncated = next(iter(scores)), has_more or is_cut
            answers.append(
                Classification(model.language, task, model.name, label, scores, truncated)
            )
        return answers
