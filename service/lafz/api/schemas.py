"""The bodies that only HTTP has."""

from typing import Any, Literal

from pydantic import BaseModel, SkipValidation, create_model

from lafz.engine.jobs import AnyJob
from lafz.engine.listing import ModelEntry
from lafz.jobs.request import Body
from lafz.jobs.spelling.listing import RuleEntry
from lafz.runtime.networks.word_encoder import CnnvecSource
from lafz.runtime.storage.cnnvec_cache import CacheState


class Error(BaseModel):
    status: int
    code: str
    detail: str


class Batch(Body):
    """A batch. Its requests are validated one by one later, so that a bad one fails alone."""

    requests: list[Any]


def batch_of(job: AnyJob) -> type[Batch]:
    requests = list[SkipValidation[job.request]]  # type: ignore[name-defined]
    return create_model(f"{_title(job)}Batch", __base__=Batch, requests=requests)


def results_of(job: AnyJob) -> type[BaseModel]:
    return create_model(f"{_title(job)}Results", results=list[job.answer | Error])  # type: ignore[name-defined]


def _title(job: AnyJob) -> str:
    return job.name.title().replace("-", "")


class Models(BaseModel):
    models: list[ModelEntry]


class Rules(BaseModel):
    rules: list[RuleEntry]


class Live(BaseModel):
    status: Literal["live"] = "live"


class Ready(BaseModel):
    status: Literal["ready"] = "ready"
    cache: CacheState
    cache_filled: bool
    cnnvecs: dict[str, CnnvecSource]
