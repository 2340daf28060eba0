"""The application: its routes, and what every request passes through."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import metadata, version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware

from lafz.api.callers import Keys
from lafz.api.errors import answer_errors
from lafz.api.middleware.body_limit import BodyLimit
from lafz.api.middleware.key import DOCS_FILES, RequireKey
from lafz.api.middleware.observer import ID_HEADER, Observer
from lafz.api.rate_limits import RateLimits
from lafz.api.routes.jobs import add_job_routes
from lafz.api.routes.languagetool.routes import add_languagetool_routes
from lafz.api.routes.playground import add_playground
from lafz.api.routes.status import add_status_routes
from lafz.api.scheduling.dispatch import Dispatcher
from lafz.common.metrics import count_cnnvec_lookups
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings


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
    engine.cache.count_lookups = count_cnnvec_lookups
    keys = _keys(settings)
    answer_errors(app)
    add_job_routes(app, dispatcher, settings.max_batch)
    add_status_routes(app, engine)
    add_languagetool_routes(app, engine, dispatcher, keys)
    add_playground(app)

    # Each middleware wraps the ones added before it, so the last one sees a request first.
    app.add_middleware(BodyLimit, limit=settings.max_body_bytes, seconds=settings.patience_seconds)
    if keys:
        app.add_middleware(RequireKey, keys=keys)
        # FastAPI caches this dict, so the change makes /docs ask for the key.
        document = app.openapi()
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


def _keys(settings: Settings) -> Keys | None:
    if not (keys := settings.all_api_keys):
        return None
    url = settings.redis_url if any(key.rate_limit for key in keys) else None
    return Keys(keys, RateLimits(url.get_secret_value() if url else None))
