"""The application: its routes, and what every request passes through."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import metadata, version

from fastapi import FastAPI, Response
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.middleware.cors import CORSMiddleware

from lafz import metrics
from lafz.api.body_limit import BodyLimit
from lafz.api.dispatch import Dispatcher
from lafz.api.errors import answer_errors
from lafz.api.jobs import add_job_routes
from lafz.api.key import DOCS_FILES, Key, RequireKey
from lafz.api.languagetool.routes import add_languagetool_routes
from lafz.api.observer import ID_HEADER, Observer
from lafz.api.playground import add_playground
from lafz.api.schemas import Live, Models, Ready
from lafz.engine.engine import Engine
from lafz.engine.listing import ModelEntry


def create_app(engine: Engine) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with engine.cache.kept_filled():
            yield

    app = FastAPIOffline(
        static_url=DOCS_FILES,
        title="Lafz",
        summary=metadata("lafz")["Summary"],
        version=version("lafz"),
        redoc_url=None,
        lifespan=lifespan,
        # Where OTEL_* is set, FastAPI would export URLs and errors, either of which may hold text.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        strict_content_type=False,  # it guards against forged requests, and no route changes state
    )
    settings, dispatcher = engine.settings, Dispatcher(engine)
    key = settings.api_key.get_secret_value() if settings.api_key else None
    answer_errors(app)
    add_job_routes(app, dispatcher, settings.max_batch)
    _add_status_routes(app, engine)
    add_languagetool_routes(app, engine, dispatcher, Key(key) if key else None)
    add_playground(app)

    # Each wraps those before it.
    app.add_middleware(BodyLimit, limit=settings.max_body_bytes, seconds=settings.patience_seconds)
    if key:
        app.add_middleware(RequireKey, key=key)
        document = app.openapi()  # FastAPI keeps it, so /docs then has a place for the key
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
    app.add_middleware(Observer, access_log=settings.access_log)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["authorization", ID_HEADER],
            expose_headers=["retry-after", ID_HEADER],
        )
    return app


def _add_status_routes(app: FastAPI, engine: Engine) -> None:
    @app.get("/health/live")
    async def live() -> Live:
        return Live()

    @app.get("/health/ready")
    def ready() -> Ready:
        """A worker answers only once its models are warm. Redis is reported, never required."""
        sources = {m.name: own for m in engine.models if (own := m.components.cnnvec_source)}
        state = engine.cache.state()
        is_filled = state == "connected" and engine.cache.is_filled
        return Ready(cache=state, cache_filled=is_filled, cnnvecs=sources)

    @app.get("/models")
    async def models() -> Models:
        """The loaded models, with their dev scores, sources and terms."""
        return Models(models=[ModelEntry.of(model) for model in engine.models])

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    async def all_metrics() -> Response:
        """In Prometheus's text format, summed over the workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
