"""What one model finds in its own part of each post."""

from collections.abc import Sequence

from lafz.jobs.job import Slices
from lafz.jobs.moderation.schema import TASK, Found, ModerateRequest
from lafz.jobs.moderation.spans import SpanFinder
from lafz.jobs.posts import groups_of_posts
from lafz.runtime.classification.classifier import Classifier
from lafz.runtime.classification.scanning import scan_posts
from lafz.runtime.components import Components


class Moderator:
    def __init__(self, components: Components) -> None:
        self._classifier = components.shared(Classifier, TASK)
        self._spans = SpanFinder(components, self._classifier)

    def __call__(self, requests: Sequence[ModerateRequest]) -> Slices[Found]:
        for group in groups_of_posts(requests):
            scans = yield from scan_posts(self._classifier, [requests[i].text for i in group])
            found = {}
            for index, scan in zip(group, scans, strict=True):
                highest, thresholds = scan.probabilities.max(0).tolist(), requests[index].thresholds
                is_harmless = max(highest) < min(thresholds)
                found[index] = Found(highest, [] if is_harmless else self._spans(scan, thresholds))
            yield found
