"""The routes that run a job."""

from typing import Any

from fastapi import FastAPI
from fastapi import Request as Http
from pydantic import ValidationError

from lafz.api.dispatch import Dispatcher
from lafz.api.errors import as_error
from lafz.api.quick_route import QuickRoute
from lafz.api.schemas import (
    ClassifyBatch,
    ClassifyResults,
    Error,
    PredictNextBatch,
    PredictNextResults,
    SpellcheckBatch,
    SpellcheckResults,
)
from lafz.errors import TooLargeError
from lafz.jobs.requests import (
    ClassifyRequest,
    FillMaskRequest,
    PredictNextRequest,
    Request,
    SpellcheckRequest,
)
from lafz.jobs.results import Classification, NextWords, SpellCheck

_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Error, "description": "The body is not a JSON object"},
    401: {"model": Error, "description": "The server has a key, and the request does not"},
    404: {"model": Error, "description": "No such model or task"},
    413: {"model": Error, "description": "The text, the batch or the body is past its limit"},
    422: {"model": Error, "description": "A field or its value cannot be used"},
    429: {"model": Error, "description": "The queue is full; try again after `Retry-After`"},
}


def add_job_routes(app: FastAPI, dispatcher: Dispatcher, limit: int) -> None:
    """`limit` is of a batch's requests."""

    async def each(kind: type[Request], items: list[Any], http: Http) -> Any:
        if len(items) > limit:
            raise TooLargeError(
                "batch_too_large",
                f"The batch has {len(items):,} requests, and the limit is {limit:,}. "
                "Send fewer at a time, or raise LAFZ_MAX_BATCH.",
            )
        outcomes = await dispatcher.many([_read(kind, item) for item in items], http.receive)
        return {"results": [as_error(o) if isinstance(o, Exception) else o for o in outcomes]}

    async def predict_next(request: PredictNextRequest, http: Http) -> Any:
        """The likeliest next words, or the likeliest completions of `prefix`."""
        return await dispatcher.one(request, http.receive)

    app.router.add_api_route(
        "/predict-next",
        predict_next,
        methods=["POST"],
        response_model=NextWords,
        responses=_REFUSALS,
        route_class_override=QuickRoute,
    )

    @app.post("/spellcheck", response_model=SpellCheck, responses=_REFUSALS)
    async def spellcheck(request: SpellcheckRequest, http: Http) -> Any:
        """Misspelt words with suggestions, and the text with the confident ones applied."""
        return await dispatcher.one(request, http.receive)

    @app.post("/classify", response_model=Classification, responses=_REFUSALS)
    async def classify(request: ClassifyRequest, http: Http) -> Any:
        """The text's label for a task, and the score of every label."""
        return await dispatcher.one(request, http.receive)

    @app.post("/fill-mask", response_model=NextWords, responses=_REFUSALS)
    async def fill_mask(request: FillMaskRequest, http: Http) -> Any:
        """The likeliest words for the text's one `[MASK]`."""
        return await dispatcher.one(request, http.receive)

    @app.post("/predict-next/batch", response_model=PredictNextResults, responses=_REFUSALS)
    async def predict_next_batch(batch: PredictNextBatch, http: Http) -> Any:
        """The answers in order. A bad request has an error in its place."""
        return await each(PredictNextRequest, batch.requests, http)

    @app.post("/spellcheck/batch", response_model=SpellcheckResults, responses=_REFUSALS)
    async def spellcheck_batch(batch: SpellcheckBatch, http: Http) -> Any:
        """The answers in order. A bad request has an error in its place."""
        return await each(SpellcheckRequest, batch.requests, http)

    @app.post("/classify/batch", response_model=ClassifyResults, responses=_REFUSALS)
    async def classify_batch(batch: ClassifyBatch, http: Http) -> Any:
        """The answers in order. A bad request has an error in its place."""
        return await each(ClassifyRequest, batch.requests, http)


def _read(kind: type[Request], item: Any) -> Request | ValidationError:
    try:
        return kind.model_validate(item)
    except ValidationError as error:
        return error
