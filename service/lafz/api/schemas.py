"""The bodies that only HTTP has."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, SkipValidation

from lafz.bundles.manifest import Job, Scores, Source
from lafz.jobs.requests import ClassifyRequest, PredictNextRequest, SpellcheckRequest
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.jobs.served import ServedModel
from lafz.runtime.cache import CacheState
from lafz.runtime.cocnn import CnnvecSource


class Error(BaseModel):
    status: int
    code: str
    detail: str


class _Batch(BaseModel):
    """Its requests are validated one by one later, so that a bad one fails alone."""

    model_config = ConfigDict(extra="forbid", strict=True)


class PredictNextBatch(_Batch):
    requests: list[SkipValidation[PredictNextRequest]]


class SpellcheckBatch(_Batch):
    requests: list[SkipValidation[SpellcheckRequest]]


class ClassifyBatch(_Batch):
    requests: list[SkipValidation[ClassifyRequest]]


class PredictNextResults(BaseModel):
    results: list[NextWords | Error]


class SpellcheckResults(BaseModel):
    results: list[SpellCheck | Error]


class ClassifyResults(BaseModel):
    results: list[Classification | Error]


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


class Models(BaseModel):
    models: list[ModelEntry]


class Live(BaseModel):
    status: Literal["live"] = "live"


class Ready(BaseModel):
    status: Literal["ready"] = "ready"
    cache: CacheState
    cnnvecs: dict[str, CnnvecSource]
