"""/predict-next"""

from lafz.jobs.job import Answerer, Job
from lafz.jobs.next_word.schema import NextWordConfig, PredictNextRequest
from lafz.jobs.predictions import NextWords, prediction_lines
from lafz.runtime.components import Components


def _load(components: Components) -> Answerer[PredictNextRequest, NextWords]:
    from lafz.jobs.next_word.predictor import NextWordPredictor

    return NextWordPredictor(components)


PREDICT_NEXT: Job[PredictNextRequest, NextWords] = Job(
    name="predict-next",
    summary="The likeliest next words, or the likeliest completions of `prefix`.",
    request=PredictNextRequest,
    answer=NextWords,
    is_offered_by=NextWordConfig.is_in,
    load=_load,
    warm_up=lambda components: [
        PredictNextRequest(text=components.vocabulary.sample_text()),
        PredictNextRequest(prefix=components.vocabulary.sample_text()[:3], fuzzy=True),
    ],
    per_keystroke=True,
    command="predict",
    lines=prediction_lines,
)
