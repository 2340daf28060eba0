"""Every job, in the order of the listing."""

from typing import Any

from lafz.jobs.classification.job import CLASSIFY
from lafz.jobs.detection.job import DETECT_LANGUAGE
from lafz.jobs.fill_mask.job import FILL_MASK
from lafz.jobs.job import Job
from lafz.jobs.moderation.job import MODERATE
from lafz.jobs.next_word.job import PREDICT_NEXT
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.transliteration.job import TRANSLITERATE

AnyJob = Job[Any, Any]

JOBS: tuple[AnyJob, ...] = (
    PREDICT_NEXT,
    SPELLCHECK,
    FILL_MASK,
    CLASSIFY,
    MODERATE,
    TRANSLITERATE,
    DETECT_LANGUAGE,
)
JOB_OF = {job.request: job for job in JOBS}
