"""The routes."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

import lafz
from lafz.api.body_limit import BodyLimit
from lafz.api.errors import answer_errors
from lafz.api.schemas import Error, Live, ModelEntry, Models, Ready
from lafz.jobs.engine import Engine
from lafz.jobs.requests import (
    ClassifyRequest,
    FillMaskRequest,
    PredictNextRequest,
    SpellcheckRequest,
)
from lafz.jobs.results import Classification, NextWords, SpellCheck

_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Error, "description": "The body is not a JSON object"},
    404: {"model": Error, "description": "No such model or task"},
    413: {"model": Error, "description": "The text or the body is past its limit"},
    422: {"model": Error, "description": "A field or its value cannot be used"},
}


def create_app(engine: Engine) -> FastAPI:
    app = FastAPI(
        title="Lafz",
        summary=lafz.__doc__,
        version=version("lafz"),
        redoc_url=None,
        strict_content_type=False,  # it guards against forged requests, and no route changes state
    )
    app.add_middleware(BodyLimit, limit=engine.settings.max_body_bytes)
    answer_errors(app)

    # FastAPI runs a plain function in a thread, which keeps inference off the event loop.
    @app.post("/predict-next", responses=_REFUSALS)
    def predict_next(request: PredictNextRequest) -> NextWords:
        """The likeliest next words, or the likeliest completions of `prefix`."""
        return engine.predict_next(request)

    @app.post("/spellcheck", responses=_REFUSALS)
    def spellcheck(request: SpellcheckRequest) -> SpellCheck:
        """Misspelt words with suggestions, and the text with the confident ones applied."""
        return engine.spellcheck(request)

    @app.post("/classify", responses=_REFUSALS)
    def classify(request: ClassifyRequest) -> Classification:
        """The text's label for a task, and the score of every label."""
        return engine.classify(request)

    @app.post("/fill-mask", responses=_REFUSALS)
    def fill_mask(request: FillMaskRequest) -> NextWords:
        """The likeliest words for the text's one `[MASK]`."""
        return engine.fill_mask(request)

    @app.get("/models")
    async def models() -> Models:
        """The loaded models, with their dev scores, sources and terms."""
        return Models(models=[ModelEntry.of(model) for model in engine.models])

    @app.get("/health/live")
    async def live() -> Live:
        return Live()

    @app.get("/health/ready")
    def ready() -> Ready:
        """The port opens only once the models are warm. Redis is reported, never required."""
        sources = {m.name: m.cnnvec_source for m in engine.models if m.cnnvec_source}
        return Ready(cache=engine.cache.state(), cnnvecs=sources)

    return app
