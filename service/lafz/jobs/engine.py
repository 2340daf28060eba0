"""The jobs, from requests to their answers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from lafz.bundles.bundle import SHIPPED
from lafz.bundles.manifest import Job
from lafz.errors import RequestError, TooLargeError
from lafz.jobs.arrays import places_by
from lafz.jobs.catalogue import Catalogue
from lafz.jobs.loading import load_models
from lafz.jobs.requests import (
    AUTO,
    MASK,
    ClassifyRequest,
    FillMaskRequest,
    PredictNextRequest,
    Request,
    SpellcheckRequest,
    field_sizes,
)
from lafz.jobs.results import Answer, Classification, NextWords, SpellCheck
from lafz.jobs.served import ServedModel, Tokens
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import choose_runtime
from lafz.settings import Settings
from lafz.text.scripts import letters_by_script, main_script
from lafz.text.tokens import tokenise

Outcome = Answer | Exception


class _Work(NamedTuple):
    run: Callable[..., Sequence[Answer]]  # a model's method, which takes a list of items
    item: Any
    options: tuple[str, ...] = ()  # its further arguments


class Engine:
    """Safe to call from several threads."""

    def __init__(self, settings: Settings, defer: bool = False) -> None:
        """With `defer`, a model loads when it is first asked."""
        self.settings = settings
        url = settings.redis_url
        self.cache = CnnvecCache(url.get_secret_value() if url else None)
        runtime = choose_runtime(settings.device, settings.threads, settings.gpu_megabytes)
        self.models = load_models(
            [SHIPPED, *settings.models], settings.exclude, runtime, self.cache, defer
        )
        self._catalogue = Catalogue(self.models)

    def predict_next(self, request: PredictNextRequest) -> NextWords:
        return cast(NextWords, self._answer_one(request))

    def spellcheck(self, request: SpellcheckRequest) -> SpellCheck:
        return cast(SpellCheck, self._answer_one(request))

    def classify(self, request: ClassifyRequest) -> Classification:
        return cast(Classification, self._answer_one(request))

    def fill_mask(self, request: FillMaskRequest) -> NextWords:
        return cast(NextWords, self._answer_one(request))

    def answer(self, requests: Sequence[Request]) -> list[Outcome]:
        """Those for one model and job run together. One that fails has its error in its place."""
        outcomes: list[Any] = [_attempt(self._plan, request) for request in requests]
        runs = places_by((w.run, w.options) if isinstance(w, _Work) else None for w in outcomes)
        for places in (places for run, places in runs.items() if run):
            for at, outcome in zip(places, _run([outcomes[at] for at in places]), strict=True):
                outcomes[at] = outcome
        return outcomes

    def model_for(self, job: Job, request: Request) -> ServedModel:
        task = request.task if isinstance(request, ClassifyRequest) else None
        return self._choose(job, request, request.text, tokenise(request.text), task)

    def check_size(self, request: Request) -> None:
        for field, size in field_sizes(request).items():
            if size > (limit := self.settings.max_characters):
                raise TooLargeError(
                    "text_too_long",
                    f"`{field}` has {size:,} characters, and the limit is {limit:,}. "
                    "Send less at a time, or raise LAFZ_MAX_CHARACTERS.",
                )

    def _answer_one(self, request: Request) -> Answer:
        (outcome,) = self.answer([request])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _plan(self, request: Request) -> _Work:
        self.check_size(request)
        text = request.text
        if isinstance(request, FillMaskRequest):
            left, right = _round_mask(text)
            before, after = tokenise(left), tokenise(right)
            model = self._choose("fill-mask", request, left + right, before + after)
            return _Work(model.fill_mask, (request, before, after))
        tokens = tokenise(text)
        if isinstance(request, PredictNextRequest):
            prefix = request.prefix.strip()
            model = self._choose("predict-next", request, text + prefix, tokens + tokenise(prefix))
            return _Work(model.predict_next, (request, tokens))
        if isinstance(request, SpellcheckRequest):
            model = self._choose("spellcheck", request, text, tokens)
            _check_script(text, model)
            return _Work(model.spellcheck, (request, tokens))
        if not letters_by_script(text):
            raise RequestError("no_words", "The text has no word to classify.")
        model = self._choose("classify", request, text, tokens, request.task)
        return _Work(model.classify, tokens, (request.task,))

    def _choose(
        self, job: Job, request: Request, text: str, tokens: Tokens, task: str | None = None
    ) -> ServedModel:
        is_left_open = request.model is None and request.language.lower() == AUTO
        script = main_script(text, tokens) if is_left_open else None
        return self._catalogue.choose(job, request.language, request.model, script, task)


def _run(works: Sequence[_Work]) -> Sequence[Outcome]:
    try:
        return works[0].run([work.item for work in works], *works[0].options)
    except Exception as error:
        # Which item is at fault shows only when each runs alone.
        return [error] if len(works) == 1 else [_run([work])[0] for work in works]


def _attempt(plan: Callable[[Request], _Work], request: Request) -> _Work | Exception:
    try:
        return plan(request)
    except Exception as error:
        return error


def _round_mask(text: str) -> list[str]:
    if (masks := text.count(MASK)) != 1:
        raise RequestError(
            "one_mask_needed",
            f"The text has {masks or 'no'} masks. Write {MASK}, in capitals, exactly once.",
        )
    return text.split(MASK)


def _check_script(text: str, model: ServedModel) -> None:
    scripts, script = letters_by_script(text), model.manifest.script
    if scripts and script not in scripts:
        raise RequestError(
            "wrong_script",
            f"The text has no {script} letters, so it cannot be checked as {model.language}. "
            "Name its own language or, if it is in a legacy font, convert it to Unicode.",
        )
