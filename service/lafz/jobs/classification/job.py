"""/classify"""

from collections.abc import Sequence

from lafz.bundles.exported import ExportedConfig
from lafz.bundles.manifest import Manifest
from lafz.errors import NotFoundError, listing
from lafz.jobs.classification.languages import plan_classification
from lafz.jobs.classification.schema import USUAL_TASK, Classification, ClassifyRequest
from lafz.jobs.job import Answerer, Job
from lafz.runtime.components import Components


def _best_on_dev(models: Sequence[Manifest], task: str | None, subject: str) -> Manifest:
    """Choose the model for a task. Dev scores are compared only among models of the same data."""
    if ExportedConfig.is_in(models[0]) and task == USUAL_TASK:
        return models[0]  # it has one task, so naming the model is enough
    if not (task and (able := [model for model in models if task in model.tasks])):
        tasks = listing(task for model in models for task in model.tasks)
        raise NotFoundError("unknown_task", f"No such task. {subject} has: {tasks}.")
    data = [model.recipe.get("tasks", {}).get(task) for model in able]
    rivals = [model for model, task_data in zip(able, data, strict=True) if task_data == data[0]]
    return max(rivals, key=lambda model: model.tasks[task].scores.get("dev_macro_f1", 0))


def _load(components: Components) -> Answerer[ClassifyRequest, Classification]:
    from lafz.jobs.classification.exported import ExportedJob
    from lafz.jobs.classification.labelling import ClassificationJob

    is_exported = ExportedConfig.is_in(components.manifest)
    return (ExportedJob if is_exported else ClassificationJob)(components)


def _samples(components: Components) -> list[ClassifyRequest]:
    is_exported = ExportedConfig.is_in(components.manifest)
    text = "a sample" if is_exported else components.text_encoder.sample_text()
    return [ClassifyRequest(text=text, task=task) for task in components.manifest.tasks]


CLASSIFY: Job[ClassifyRequest, Classification] = Job(
    name="classify",
    summary="The text's label for a task, and the score of every label.",
    request=ClassifyRequest,
    answer=Classification,
    is_offered_by=lambda manifest: bool(manifest.tasks),
    plan=plan_classification,
    load=_load,
    warm_up=_samples,
    choose=_best_on_dev,
    reads_romanised=True,
    reads_close_languages=True,
    reads_english=True,
)
