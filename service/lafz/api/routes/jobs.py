"""The routes that run a job."""

from functools import partial
from typing import Any

from fastapi import FastAPI, Response
from fastapi import Request as Http
from pydantic import TypeAdapter, ValidationError

from lafz.api.errors import as_error
from lafz.api.routes.quick_route import JSON, QuickRoute, QuickRoutes
from lafz.api.scheduling.dispatch import Dispatcher
from lafz.api.schemas import Batch, Error, batch_of, results_of
from lafz.engine.jobs import JOBS, AnyJob
from lafz.errors import TooLargeError
from lafz.jobs.request import Request

_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Error, "description": "The body is not a JSON object"},
    401: {"model": Error, "description": "The server has a key, and the request does not"},
    404: {"model": Error, "description": "No such model or task"},
    408: {"model": Error, "description": "The body did not arrive in time"},
    413: {"model": Error, "description": "A text, batch, body or answer is past its limit"},
    422: {"model": Error, "description": "A field or its value cannot be used"},
    429: {"model": Error, "description": "The queue is full, or the key is past its limit"},
    503: {"model": Error, "description": "The server stopped first; try again"},
}


def add_job_routes(app: FastAPI, dispatcher: Dispatcher, limit: int) -> None:
    """Add each job's route and its batch route. `limit` is the most requests in one batch."""
    routes = {f"/{job.name}": _add_routes(app, job, dispatcher, limit) for job in JOBS}
    app.add_middleware(QuickRoutes, routes=routes)


def _add_routes(app: FastAPI, job: AnyJob, dispatcher: Dispatcher, limit: int) -> QuickRoute:
    write = TypeAdapter(job.answer).serializer.to_json

    async def one(request: Request, http: Http) -> Response:
        return Response(await dispatcher.one(request, http.receive, write), media_type=JSON)

    async def each(batch: Batch, http: Http) -> Response:
        if len(batch.requests) > limit:
            raise TooLargeError(
                "batch_too_large",
                f"The batch has {len(batch.requests):,} requests, and the limit is {limit:,}. "
                "Send fewer at a time, or raise LAFZ_MAX_BATCH.",
            )
        items = [_read(job.request, item) for item in batch.requests]
        outcomes = await dispatcher.many(items, http.receive, write)
        results = b",".join(
            as_error(outcome).model_dump_json().encode()
            if isinstance(outcome, Exception)
            else outcome
            for outcome in outcomes
        )
        return Response(b'{"results":[%s]}' % results, media_type=JSON)

    # FastAPI reads the body's schema from these.
    one.__annotations__["request"], each.__annotations__["batch"] = job.request, batch_of(job)
    add = partial(app.router.add_api_route, methods=["POST"], responses=_REFUSALS)
    name = job.name.replace("-", "_")
    add(
        f"/{job.name}",
        one,
        name=name,
        description=job.summary,
        response_model=job.answer,
    )
    quick = QuickRoute(
        app.routes[-1], job.request.model_validate_json, partial(dispatcher.one, write=write)
    )
    add(
        f"/{job.name}/batch",
        each,
        name=f"{name}_batch",
        description="The answers in order. A bad request has an error in its place.",
        response_model=results_of(job),
    )
    return quick


def _read(kind: type[Request], item: Any) -> Request | ValidationError:
    try:
        return kind.model_validate(item)
    except ValidationError as error:
        return error
