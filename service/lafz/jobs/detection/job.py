"""/detect-language"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial

from lafz.bundles.components import DetectorConfig
from lafz.common.slices import gather
from lafz.jobs.assignment import Assignment, Plan, for_one_model, language_spans
from lafz.jobs.detection.schema import DetectedWord, Detection, DetectLanguageRequest
from lafz.jobs.job import Answerer, Job, Slices
from lafz.languages import ENGLISH
from lafz.runtime.components import Components
from lafz.text.passages import Certainty, Passage, language_scores
from lafz.text.scripts import LATIN, word_script
from lafz.text.tokens import Kind, Token


def _plan(request: DetectLanguageRequest, assignment: Assignment) -> Plan:
    passages = [passage.passage for passage in assignment.passages]
    return for_one_model(request.with_passages(passages), assignment)


def _load(components: Components) -> Answerer[DetectLanguageRequest, Detection]:
    components.detector.load()
    return partial(_detect, components)


def _detect(components: Components, requests: Sequence[DetectLanguageRequest]) -> Slices[Detection]:
    for index, request in enumerate(requests):
        text, passages = request.text, request.passages
        tokens = yield from gather(components.tokeniser.scan(text) if passages else ())
        latin = yield from components.detector.latin_word_languages(tokens)
        words = yield from gather(
            DetectedWord(text[t.start : t.end], t.start, t.end, _language(t, passages, latin))
            for t in tokens
            if t.kind is Kind.WORD and word_script(t.key)
        )
        scores, spans = language_scores(passages), language_spans(passages)
        model = components.manifest.name
        yield {index: Detection(next(iter(scores)), model, scores, words, passages=spans)}


def _language(word: Token, passages: Sequence[Passage], latin: dict[Token, str]) -> str:
    """That of its passage, unless English is mixed in, as it is in any romanised language."""
    passage = passages[max(bisect_right(passages, word.start, key=lambda one: one.start) - 1, 0)]
    if word not in latin:
        return passage.language
    if passage.script != LATIN or passage.language == ENGLISH:
        return latin[word]
    if passage.language.endswith("-Latn") or passage.certainty < Certainty.SURE:
        return ENGLISH if latin[word] == ENGLISH else passage.language
    return passage.language


DETECT_LANGUAGE: Job[DetectLanguageRequest, Detection] = Job(
    name="detect-language",
    summary="The language of the text, of each of its passages and of each of its words.",
    request=DetectLanguageRequest,
    answer=Detection,
    is_offered_by=DetectorConfig.is_in,
    plan=_plan,
    load=_load,
    lines=lambda answer: (f"{tag}\t{score:.3f}" for tag, score in answer.scores.items()),
)
