"""From requests to their outcomes."""

from collections.abc import Sequence
from typing import Any

from lafz.bundles.bundle import SHIPPED
from lafz.engine.jobs import JOB_OF, AnyJob
from lafz.engine.loading import load_every_job, open_models
from lafz.engine.model import Model
from lafz.engine.routing import Router
from lafz.errors import RequestError, TooLargeError
from lafz.jobs.job import Answer, Asked, Job, Slices, outcomes_of
from lafz.jobs.request import Request
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.devices import choose_runtime, share_gpu_memory
from lafz.runtime.graphs import CUDA
from lafz.settings import Settings
from lafz.slices import finish

Outcome = Any  # a job's answer, or the exception that takes its place


class Engine:
    """Safe to call from several threads."""

    def __init__(self, settings: Settings, defer: bool = False) -> None:
        """With `defer`, a model loads a job when it is first asked for it."""
        self.settings = settings
        self.cache = _open_cache(settings)
        self.runtime = runtime = choose_runtime(settings.device, settings.threads)
        self.models = open_models(
            [SHIPPED, *settings.models], settings.exclude, runtime, self.cache, settings.cache_dir
        )
        if runtime.provider == CUDA:
            weights = sum(map(_weight_bytes, self.models))
            share_gpu_memory(settings.gpu_megabytes * 2**20 + weights)
        self._route = Router(self.models)
        if not defer:
            load_every_job(self.models)

    def ask(self, job: Job[Asked, Answer], request: Asked) -> Answer:
        (outcome,) = self.answer([request])
        if isinstance(outcome, Exception):
            raise outcome
        assert isinstance(outcome, job.answer)
        return outcome

    def answer(self, requests: Sequence[Request]) -> list[Outcome]:
        """In order. One that fails has its error in its place."""
        return outcomes_of(self.slices(requests))

    def slices(self, requests: Sequence[Request]) -> Slices[Outcome]:
        """Those for one model and job run together."""
        groups: dict[tuple[Model, AnyJob], dict[int, Request]] = {}
        warnings = {}
        for at, request in enumerate(requests):
            try:
                self.check_size(request)
                request.check()
                model, warnings[at] = yield from self._route(request)
            except Exception as error:
                yield {at: error}
            else:
                groups.setdefault((model, JOB_OF[type(request)]), {})[at] = request
        for (model, job), group in groups.items():
            for done in _run(model, job, group):
                for at, outcome in (done or {}).items():
                    if warnings[at] and not isinstance(outcome, Exception):
                        outcome.warnings.append(warnings[at])
                yield done

    def model_for(self, request: Request) -> Model:
        return finish(self._route(request)).model

    def check_size(self, request: Request) -> None:
        for field, size in request.sizes().items():
            if size > (limit := self.settings.max_characters):
                raise TooLargeError(
                    "text_too_long",
                    f"`{field}` has {size:,} characters, and the limit is {limit:,}. "
                    "Send less at a time, or raise LAFZ_MAX_CHARACTERS.",
                )


def _open_cache(settings: Settings) -> CnnvecCache:
    if not settings.redis_url:
        return CnnvecCache()
    from lafz.runtime.redis_cache import RedisCache  # its import is a fifth of a command's start

    return RedisCache(settings.redis_url.get_secret_value())


def _weight_bytes(model: Model) -> int:
    """At most: a weight is stored in one byte, and a graph may hold it in four."""
    bundle = model.components.bundle
    graphs = (name for name in bundle.manifest.files if name.endswith((".onnx", ".bin")))
    return 4 * sum(bundle.path(name).stat().st_size for name in graphs)


def _run(model: Model, job: AnyJob, requests: dict[int, Request]) -> Slices[Outcome]:
    places, waiting = list(requests), dict(requests)
    try:
        for some in model.answerer(job)(list(requests.values())):
            done = {places[i]: outcome for i, outcome in (some or {}).items()}
            for at in done:
                del waiting[at]
            yield done
    except Exception as error:
        if isinstance(error, RequestError):
            error.__traceback__ = None  # its frames would keep all of the refused work in memory
        if len(requests) == 1:
            yield dict.fromkeys(waiting, error)
            return
        # Which request is at fault shows only when each runs alone.
        for at, request in waiting.items():
            yield from _run(model, job, {at: request})
