"""/moderate"""

from lafz.jobs.job import Answerer, Job
from lafz.jobs.moderation.planning import plan_moderation
from lafz.jobs.moderation.schema import TASK, Found, ModerateRequest, Moderation
from lafz.runtime.components import Components


def _load(components: Components) -> Answerer[ModerateRequest, Found]:
    from lafz.jobs.moderation.moderator import Moderator

    return Moderator(components)


MODERATE: Job[ModerateRequest, Moderation] = Job(
    name="moderate",
    summary="Whether a post is harmful: its categories, their spans, and the masked text.",
    request=ModerateRequest,
    answer=Moderation,
    is_offered_by=lambda manifest: TASK in manifest.tasks and bool(manifest.tasks[TASK].categories),
    plan=plan_moderation,
    load=_load,
    warm_up=lambda components: [ModerateRequest(text=components.text_encoder.sample_text())],
    reads_romanised=True,
    reads_close_languages=True,
    reads_english=True,
)
