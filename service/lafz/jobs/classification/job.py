"""/classify"""

from collections.abc import Sequence

from lafz.bundles.manifest import Manifest
from lafz.errors import NotFoundError, listing
from lafz.jobs.classification.labelling import ClassificationJob
from lafz.jobs.classification.languages import plan_classification
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.job import Job


def _best_on_dev(models: Sequence[Manifest], request: ClassifyRequest, subject: str) -> Manifest:
    """Choose the model for a task. Dev scores are compared only among models of the same data."""
    task = request.task
    if not (able := [model for model in models if task in model.tasks]):
        tasks = listing(task for model in models for task in model.tasks)
        raise NotFoundError("unknown_task", f"No such task. {subject} has: {tasks}.")
    data = [model.recipe.get("tasks", {}).get(task) for model in able]
    rivals = [model for model, task_data in zip(able, data, strict=True) if task_data == data[0]]
    return max(rivals, key=lambda model: model.tasks[task].scores.get("dev_macro_f1", 0))


CLASSIFY: Job[ClassifyRequest, Classification] = Job(
    name="classify",
    summary="The text's label for a task, and the score of every label.",
    request=ClassifyRequest,
    answer=Classification,
    is_offered_by=lambda manifest: bool(manifest.tasks),
    plan=plan_classification,
    load=ClassificationJob,
    warm_up=lambda components: [
        ClassifyRequest(text=components.text_encoder.sample_text(), task=task)
        for task in components.manifest.tasks
    ],
    choose=_best_on_dev,
    reads_romanised=True,
    reads_close_languages=True,
    reads_english=True,
)
