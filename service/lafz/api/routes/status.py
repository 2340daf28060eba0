"""The routes that report on the server itself."""

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from lafz.api.schemas import Live, Models, Ready, Rules
from lafz.common import metrics
from lafz.engine.engine import Engine
from lafz.engine.listing import ModelEntry
from lafz.jobs.spelling.listing import list_rules


def add_status_routes(app: FastAPI, engine: Engine) -> None:
    alive = Live().model_dump_json().encode()

    @app.get("/health/live", response_model=Live)
    async def live() -> Response:
        return Response(alive, media_type="application/json")

    @app.get("/health/ready")
    def ready() -> Ready:
        """A worker answers only once its models are warm. Redis is reported, never required."""
        sources = {m.name: source for m in engine.models if (source := m.components.cnnvec_source)}
        state = engine.cache.state()
        is_filled = state == "connected" and engine.cache.is_filled
        return Ready(cache=state, cache_filled=is_filled, cnnvecs=sources)

    @app.get("/models")
    async def models() -> Models:
        """The loaded models, with their dev scores, sources and terms."""
        return Models(models=[ModelEntry.of(model) for model in engine.models])

    @app.get("/rules")
    async def rules() -> Rules:
        """The rules of /spellcheck, each with its message and examples."""
        return Rules(rules=list_rules())

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    async def all_metrics() -> Response:
        """In Prometheus's text format, summed over the workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
