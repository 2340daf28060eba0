"""The bodies that only HTTP has."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, SkipValidation

from lafz.jobs.listing import ModelEntry
from lafz.jobs.requests import ClassifyRequest, PredictNextRequest, SpellcheckRequest
from lafz.jobs.results import Classification, NextWords, SpellCheck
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


class Models(BaseModel):
    models: list[ModelEntry]


class Live(BaseModel):
    status: Literal["live"] = "live"


class Ready(BaseModel):
    status: Literal["ready"] = "ready"
    cache: CacheState
    cnnvecs: dict[str, CnnvecSource]
