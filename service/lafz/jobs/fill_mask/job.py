"""/fill-mask"""

from lafz.jobs.fill_mask.schema import MASK, FillMaskRequest, MaskedModelConfig
from lafz.jobs.job import Answerer, Job
from lafz.jobs.predictions import NextWords, prediction_lines
from lafz.runtime.components import Components


def _load(components: Components) -> Answerer[FillMaskRequest, NextWords]:
    from lafz.jobs.fill_mask.filler import MaskFiller

    return MaskFiller(components)


FILL_MASK: Job[FillMaskRequest, NextWords] = Job(
    name="fill-mask",
    summary="The likeliest words for the text's one `[MASK]`.",
    request=FillMaskRequest,
    answer=NextWords,
    is_offered_by=MaskedModelConfig.is_in,
    load=_load,
    warm_up=lambda components: [FillMaskRequest(text=components.subwords.sample_text() + MASK)],
    lines=prediction_lines,
)
