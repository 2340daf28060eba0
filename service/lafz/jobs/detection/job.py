"""/detect-language"""

from collections.abc import Sequence
from functools import partial

from lafz.bundles.components import DetectorConfig
from lafz.jobs.detection.schema import DetectedWord, Detection, DetectLanguageRequest
from lafz.jobs.job import Job, Slices
from lafz.runtime.components import Components
from lafz.slices import gather


def _detect(components: Components, requests: Sequence[DetectLanguageRequest]) -> Slices[Detection]:
    detector = components.detector
    for at, request in enumerate(requests):
        tokens = yield from gather(components.tokeniser.scan(text := request.text))
        scores = detector.scores((yield from detector.judge(tokens)))
        languages = yield from detector.word_languages(tokens)
        words = yield from gather(
            DetectedWord(text[start:end], start, end, language)
            for (_, _, start, end), language in languages.items()
        )
        yield {at: Detection(next(iter(scores)), components.manifest.name, scores, words)}


DETECT_LANGUAGE: Job[DetectLanguageRequest, Detection] = Job(
    name="detect-language",
    summary="The language of the text, and of each of its words.",
    request=DetectLanguageRequest,
    answer=Detection,
    is_offered_by=DetectorConfig.is_in,
    load=lambda components: partial(_detect, components),
    warm_up=lambda _: [DetectLanguageRequest(text="abra kadabra")],
    lines=lambda answer: (f"{tag}\t{score:.3f}" for tag, score in answer.scores.items()),
)
