"""Label texts with a team's own exported model."""

from collections.abc import Sequence

from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.job import Slices
from lafz.jobs.posts import groups_of_posts
from lafz.jobs.warnings import AnswerWarning
from lafz.runtime.components import Components

_HOLDS = 0.5
_NO_EVIDENCE = AnswerWarning("no_evidence", "`explain` is only for models that Lafz trained.")


class ExportedJob:
    def __init__(self, components: Components) -> None:
        # Importing `tokenizers` would slow the start of every other command.
        from lafz.runtime.classification.exported import ExportedClassifier

        self._model, self._classifier = components.manifest, ExportedClassifier(components)

    def __call__(self, requests: Sequence[ClassifyRequest]) -> Slices[Classification]:
        for group in groups_of_posts(requests):
            found = yield from self._classifier([requests[index].text for index in group])
            yield {i: self._answer(requests[i], *one) for i, one in zip(group, found, strict=True)}

    def _answer(
        self, request: ClassifyRequest, row: list[float], truncated: bool
    ) -> Classification:
        scores = dict(sorted(zip(self._classifier.labels, row, strict=True), key=lambda p: -p[1]))
        label, name = next(iter(scores)), self._model.name
        holding = [one for one, score in scores.items() if score >= _HOLDS]
        return Classification(
            self._model.language,
            name,
            name,
            label,
            scores,
            truncated,
            warnings=[_NO_EVIDENCE] * request.explain,
            labels=holding if self._classifier.config.multi_label else [label],
        )
