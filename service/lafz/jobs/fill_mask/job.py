"""/fill-mask"""

from lafz.jobs.fill_mask.filler import MaskFiller
from lafz.jobs.fill_mask.schema import MASK, FillMaskRequest, MaskedModelConfig
from lafz.jobs.job import Job
from lafz.jobs.predictions import NextWords, prediction_lines

FILL_MASK: Job[FillMaskRequest, NextWords] = Job(
    name="fill-mask",
    summary="The likeliest words for the text's one `[MASK]`.",
    request=FillMaskRequest,
    answer=NextWords,
    is_offered_by=MaskedModelConfig.is_in,
    load=MaskFiller,
    warm_up=lambda components: [FillMaskRequest(text=components.subwords.sample_text() + MASK)],
    lines=prediction_lines,
)
