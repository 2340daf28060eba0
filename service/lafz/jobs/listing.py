"""What a caller is told of each model."""

from typing import Self

from pydantic import BaseModel

from lafz.bundles.manifest import Job, Scores, Source
from lafz.jobs.served import ServedModel


class TaskEntry(BaseModel):
    labels: list[str]
    scores: Scores
    source: Source | None


class ModelEntry(BaseModel):
    name: str
    language: str
    script: str
    architecture: str
    jobs: list[Job]
    tasks: dict[str, TaskEntry]
    digest: str
    provider: str
    scores: Scores
    sources: list[Source]
    licence: str

    @classmethod
    def of(cls, model: ServedModel) -> Self:
        """The manifest, less what was excluded, with what only the loaded model knows."""
        fields = model.manifest.model_dump()
        live = {
            "jobs": model.jobs,
            "tasks": {task: fields["tasks"][task] for task in model.tasks},
            "digest": model.digest,
            "provider": model.provider,
        }
        return cls.model_validate(fields | live)
