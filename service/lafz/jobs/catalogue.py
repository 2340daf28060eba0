"""Choose the model that answers a request."""

import re
from collections.abc import Iterable, Sequence

from lafz.bundles.manifest import Job
from lafz.errors import NotFoundError, RequestError
from lafz.jobs.requests import AUTO
from lafz.jobs.served import ServedModel, unsupported_job

_REGION = re.compile(r"-([a-z]{2}|[0-9]{3})$")
_SERVED_BY = {"hi-latn": "ur-latn"}  # romanised Hindi and Urdu are all but one language


class Catalogue:
    def __init__(self, models: Sequence[ServedModel]) -> None:
        """Where several models could answer, the earliest does, unless dev scores outrank it."""
        self.models = models

    def choose(
        self, job: Job, language: str, name: str | None, script: str | None, task: str | None = None
    ) -> ServedModel:
        """`script` is the text's; it decides only when neither language nor model is given."""
        if name is None:
            wanted = self._detect(script) if language.lower() == AUTO else self._resolve(language)
            models = [model for model in self.models if model.language.lower() == wanted]
        else:
            models = [self._named(name, language)]
        subject = models[0].language if name is None else name
        if task is not None:
            able = [model for model in models if task in model.tasks]
            if not able:
                tasks = _listing(task for model in models for task in model.tasks)
                raise NotFoundError("unknown_task", f"No such task. {subject} has: {tasks}.")
            return _best_on_dev(able, task)
        if not (able := [model for model in models if job in model.jobs]):
            raise unsupported_job(subject, job)
        return able[0]

    def _named(self, name: str, language: str) -> ServedModel:
        model = next((model for model in self.models if model.name == name), None)
        if model is None:
            names = _listing(model.name for model in self.models)
            raise NotFoundError("unknown_model", f"No such model. These are loaded: {names}.")
        if language.lower() != AUTO and self._resolve(language) != model.language.lower():
            raise RequestError(
                "language_mismatch",
                f"{name} is a model of {model.language}. Leave out `language` or `model`.",
            )
        return model

    def _resolve(self, language: str) -> str:
        loaded = {model.language.lower() for model in self.models}
        plain = _REGION.sub("", language.lower())
        for tag in (language.lower(), plain, _SERVED_BY.get(plain, plain)):
            if tag in loaded:
                return tag
        raise RequestError("unsupported_language", f"No model has that language. {self._offer()}")

    def _detect(self, script: str | None) -> str:
        if script is None:
            raise RequestError(
                "language_needed", f"The text has no letters to show its language. {self._offer()}"
            )
        for model in self.models:
            if model.manifest.script == script:
                return model.language.lower()
        raise RequestError(
            "unsupported_language", f"No model reads the {script} script. {self._offer()}"
        )

    def _offer(self) -> str:
        return f"`language` may be: {_listing(model.language for model in self.models)}."


def _best_on_dev(able: Sequence[ServedModel], task: str) -> ServedModel:
    """Only a model whose recipe names the same data as the first's has a score to compare."""
    data = [model.manifest.recipe.get("tasks", {}).get(task) for model in able]
    rivals = [model for model, own in zip(able, data, strict=True) if own == data[0]]
    return max(rivals, key=lambda model: model.tasks[task].scores.get("dev_macro_f1", 0))


def _listing(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names)) or "none"
