"""What a caller is told of each model."""

from typing import Annotated, Self

from pydantic import BaseModel, Field

from lafz.bundles.manifest import Scores, Source
from lafz.engine.jobs import JOBS
from lafz.engine.model import Model

JobName = Annotated[str, Field(json_schema_extra={"enum": [job.name for job in JOBS]})]


class TaskEntry(BaseModel):
    labels: list[str]
    categories: list[str]
    languages: list[str]  # that it reads, beside the model's own
    scores: Scores
    source: Source | None


class ModelEntry(BaseModel):
    name: str
    language: str
    script: str
    architecture: str
    jobs: list[JobName]
    tasks: dict[str, TaskEntry]
    digest: str
    provider: str
    scores: Scores
    sources: list[Source]
    licence: str

    @classmethod
    def of(cls, model: Model) -> Self:
        live = {
            "jobs": [job.name for job in model.jobs],
            "digest": model.digest,
            "provider": model.components.runtime.provider,
        }
        return cls.model_validate(model.manifest.model_dump() | live)
