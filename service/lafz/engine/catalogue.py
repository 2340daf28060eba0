"""Choose the model that answers a request."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from lafz.bundles.components import TransliterationConfig
from lafz.bundles.manifest import SEVERAL_LANGUAGES
from lafz.engine.jobs import AnyJob
from lafz.engine.model import Model
from lafz.errors import NotFoundError, RequestError, listing
from lafz.jobs.job import Answer, Asked, Job
from lafz.jobs.request import AUTO
from lafz.languages import LANGUAGES, close_languages, romanisation_of, served_tags, serving_tag
from lafz.runtime.detection.passage_finder import Served
from lafz.text.scripts import LATIN

_REGION = re.compile(r"-([a-z]{2}|[0-9]{3})$")
_CACHED_CHOICES = 256


class Catalogue:
    def __init__(self, models: Sequence[Model]) -> None:
        """Where several models could answer, the earliest does, unless the job chooses."""
        self.models = models
        self._of_one_language = [m for m in models if m.language != SEVERAL_LANGUAGES]
        self._of_any_language = [
            m for m in models if m.language == SEVERAL_LANGUAGES and m.manifest.tasks
        ]
        served = served_tags(model.language for model in models)
        self._served = {tag.lower(): served_by.lower() for tag, served_by in served.items()}
        self._romanised = {
            f"{model.language}-latn".lower(): model.language.lower()
            for model in models
            if TransliterationConfig.is_in(model.manifest)
        }
        self._close = {tag: m.language for m in models for tag in close_languages(m.language)}
        self._tasks = {task for model in models for task in model.manifest.tasks}
        self._cached_served = cache(self._served_for)
        self._cached_choice = lru_cache(_CACHED_CHOICES)(self._choice)

    def choose(self, job: Job[Asked, Answer], request: Asked, language: str) -> Model:
        return self._cached_choice(job, request.model, language, request.task_name)

    def _choice(self, job: AnyJob, name: str | None, language: str, task: str | None) -> Model:
        if name is None:
            if language == SEVERAL_LANGUAGES and language not in self._served:
                raise RequestError("unsupported_job", f"No loaded model can do {job.name}.")
            models = self._readers_of(language, job, task)
        else:
            models = [self._named(name, language, job, task)]
        subject = models[0].language if name is None else name
        if job.choose:
            chosen = job.choose([model.manifest for model in models], task, subject)
            return next(model for model in models if model.manifest is chosen)
        if model := next((model for model in models if job in model.jobs), None):
            return model
        raise RequestError("unsupported_job", f"{subject} cannot do {job.name}; see GET /models.")

    def language_of(self, script: str | None) -> str:
        if script is None:
            raise RequestError(
                "language_needed", f"The text has no letters to show its language. {self.offer()}"
            )
        for model in self._of_one_language:
            if model.manifest.script == script:
                return model.language
        raise RequestError(
            "unsupported_language", f"No model reads the {script} script. {self.offer()}"
        )

    def reader_of(self, job: Job[Asked, Answer], language: str) -> str:
        """The language of the model that reads a served one."""
        has_own_model = any(m.language == language and job in m.jobs for m in self.models)
        return language if has_own_model else self._close.get(language, language)

    def served(self, job: Job[Asked, Answer], named: Model | None, task: str | None) -> Served:
        """What the job can read: with the model that the caller named, or else with any."""
        return self._cached_served(job, named, task if task in self._tasks else None)

    def _served_for(self, job: Job[Asked, Answer], named: Model | None, task: str | None) -> Served:
        able = [model for model in self._of_one_language if job in model.jobs]
        # Detection is no job of a language's own models, and so serves them all.
        models = [named] if named else able or self._of_one_language
        by_script = {model.manifest.script: model.language for model in reversed(models)}
        tags = served_tags(model.language for model in models)
        for model in models:
            tags = {tag: tag for tag in _further_languages(model, task)} | tags
            if job.reads_close_languages:
                tags = {tag: tag for tag in close_languages(model.language)} | tags
            if job.reads_romanised and TransliterationConfig.is_in(model.manifest):
                roman = serving_tag(f"{model.language}-Latn")
                by_script.setdefault(LATIN, roman)
                tags.setdefault(roman, roman)
            if job.reads_sibling and (sibling := romanisation_of(model.language).sibling):
                by_script.setdefault(LANGUAGES[sibling].script, sibling)
                tags.setdefault(sibling, sibling)
        return Served(
            by_script, {tag.lower(): served_by for tag, served_by in tags.items()}, bool(named)
        )

    def _named(self, name: str, language: str, job: Job[Asked, Answer], task: str | None) -> Model:
        model = next((model for model in self.models if model.name == name), None)
        if model is None:
            names = listing(model.name for model in self.models)
            raise NotFoundError("unknown_model", f"No such model. These are loaded: {names}.")
        if language.lower() in (AUTO, SEVERAL_LANGUAGES) or model in self._of_any_language:
            return model
        if model not in self._readers_of(language, job, task):
            raise RequestError(
                "language_mismatch",
                f"{name} is a model of {model.language}. Leave out `language` or `model`.",
            )
        return model

    def _readers_of(self, language: str, job: Job[Asked, Answer], task: str | None) -> list[Model]:
        """Its own models, then those that learnt it for this task, then those that convert it."""
        for tag in (language.lower(), _REGION.sub("", language.lower())):
            native = self._romanised.get(tag) if job.reads_romanised else None
            models = [
                *(m for m in self.models if m.language.lower() == self._served.get(tag)),
                *(m for m in self.models if tag in map(str.lower, _further_languages(m, task))),
                *(m for m in self.models if m.language.lower() == native),
            ]
            if models:
                return models
        raise RequestError("unsupported_language", f"No model has that language. {self.offer()}")

    def only_model_of(self, task: str | None) -> Model | None:
        """Return a model of no particular language, if no other has the task."""
        model = next((m for m in self._of_any_language if task in m.manifest.tasks), None)
        is_shared = model and any(task in m.manifest.tasks for m in self._of_one_language)
        return None if is_shared else model

    def offer(self) -> str:
        return f"The languages are: {listing(model.language for model in self._of_one_language)}."


def _further_languages(model: Model, task: str | None) -> Sequence[str]:
    return model.manifest.tasks[task].languages if task in model.manifest.tasks else ()
