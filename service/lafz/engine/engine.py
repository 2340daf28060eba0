"""From requests to their outcomes."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from lafz.bundles.bundle import SHIPPED
from lafz.common.slices import Steps, finish
from lafz.engine.jobs import JOB_OF, AnyJob
from lafz.engine.loading import load_every_job, open_models
from lafz.engine.model import Model
from lafz.engine.routing import Router
from lafz.engine.settings import Settings
from lafz.errors import NotFoundError, RequestError, TooLargeError, listing
from lafz.formats.prose import Tags
from lafz.jobs.assignment import Assignment, Part, Plan
from lafz.jobs.job import Answer, Asked, Job, Slices, outcomes_of
from lafz.jobs.request import Request
from lafz.runtime.sessions.devices import choose_runtime, share_gpu_memory
from lafz.runtime.sessions.graphs import CUDA
from lafz.runtime.storage.cnnvec_cache import CnnvecCache

Outcome = Any  # a job's answer, or the exception that it failed with
_PartKey = tuple[int, int]  # the index of a request, and that of a part in its plan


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
        self._by_name = {model.name: model for model in self.models}
        if not defer:
            load_every_job(self.models)

    def ask(self, job: Job[Asked, Answer], request: Asked) -> Answer:
        (outcome,) = self.answer([request])
        if isinstance(outcome, Exception):
            raise outcome
        assert isinstance(outcome, job.answer)
        return outcome

    def answer(self, requests: Sequence[Request | Part]) -> list[Outcome]:
        """Answer the requests in order.

        A request that fails gives its exception, which is not raised.
        """
        return outcomes_of(self.slices(requests))

    def slices(self, requests: Sequence[Request | Part]) -> Slices[Outcome]:
        """The parts for one model and job run together."""
        groups: dict[tuple[str, AnyJob], dict[_PartKey, Request]] = {}
        plans: dict[int, Plan] = {}
        for index, request in enumerate(requests):
            try:
                plans[index] = plan = yield from self._checked_plan(request)
            except Exception as error:
                yield {index: error}
                continue
            if not plan.parts:
                yield {index: merged(plans.pop(index), [])}
            for number, (model, part) in enumerate(plan.parts):
                groups.setdefault((model, JOB_OF[type(part)]), {})[index, number] = part
        outcomes: dict[int, dict[int, Outcome]] = {index: {} for index in plans}
        for (model, job), group in groups.items():
            for done in _run(self._by_name[model], job, group):
                finished = {}
                for (index, number), outcome in done.items():
                    outcomes[index][number] = outcome
                    if len(part_outcomes := outcomes[index]) == len(plans[index].parts):
                        finished[index] = merged(
                            plans.pop(index), [part_outcomes[i] for i in sorted(part_outcomes)]
                        )
                        del outcomes[index]
                yield finished

    def assign(self, request: Request, path_tags: Tags = ()) -> Steps[Assignment]:
        """Find the passages of a text of any size, and the model for each."""
        return self._route(request, path_tags, self.settings.max_characters)

    def model_for(self, request: Request) -> Model:
        return self._by_name[finish(self.assign(request)).model.name]

    def check_options(self, blank: Request) -> None:
        """Refuse a wrong language, model or task before a bulk run, or every row would fail."""
        task = blank.task_name
        tasks = sorted({name for model in self.models for name in model.manifest.tasks})
        if not blank.leaves_language_open:
            self.model_for(blank)
        elif task is not None and task not in tasks:
            raise NotFoundError("unknown_task", f"No such task. There are: {listing(tasks)}.")

    def _checked_plan(self, request: Request | Part) -> Steps[Plan]:
        if isinstance(request, Part):
            self.check_size(request.request)
            return Plan([request], itemgetter(0))
        self.check_size(request)
        request.check()
        plan = JOB_OF[type(request)].plan(request, (yield from self.assign(request)))
        return plan if isinstance(plan, Plan) else (yield from plan)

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
    from lafz.runtime.storage.redis_cache import (
        RedisCache,  # its import is a fifth of a command's start
    )

    return RedisCache(settings.redis_url.get_secret_value())


def _weight_bytes(model: Model) -> int:
    """Return an upper bound on a model's weights in memory. A stored byte may become four."""
    bundle = model.components.bundle
    graphs = (name for name in bundle.manifest.files if name.endswith((".onnx", ".bin", "data")))
    return 4 * sum(bundle.path(name).stat().st_size for name in graphs)


def merged(plan: Plan, outcomes: list[Outcome]) -> Outcome:
    """The answer to a plan's request, or else the first error of its parts."""
    try:
        errors = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
        return errors[0] if errors else plan.merge(outcomes)
    except Exception as error:
        return error


def _run(
    model: Model, job: AnyJob, requests: dict[_PartKey, Request]
) -> Iterator[dict[_PartKey, Outcome]]:
    keys, waiting = list(requests), dict(requests)
    try:
        for finished in model.answerer(job)(list(requests.values())):
            done = {keys[i]: outcome for i, outcome in (finished or {}).items()}
            for key in done:
                del waiting[key]
            yield done
    except Exception as error:
        if isinstance(error, RequestError):
            error.__traceback__ = None  # its frames would keep all of the refused work in memory
        if len(requests) == 1:
            yield dict.fromkeys(waiting, error)
            return
        # Which request is at fault shows only when each runs alone.
        for key, request in waiting.items():
            yield from _run(model, job, {key: request})
