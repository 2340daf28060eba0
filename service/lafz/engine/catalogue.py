"""Choose the model that answers a request."""

import re
from collections.abc import Sequence

from lafz.engine.model import Model
from lafz.errors import NotFoundError, RequestError, listing
from lafz.jobs.job import Answer, Asked, Job
from lafz.jobs.request import AUTO
from lafz.languages import served_tags

_REGION = re.compile(r"-([a-z]{2}|[0-9]{3})$")


class Catalogue:
    def __init__(self, models: Sequence[Model]) -> None:
        """Where several models could answer, the earliest does, unless the job chooses."""
        self.models = models
        served = served_tags(model.language.lower() for model in models)
        self._served = {tag.lower(): own for tag, own in served.items()}

    def choose(self, job: Job[Asked, Answer], request: Asked, script: str | None) -> Model:
        """`script` is the text's; it decides only when neither language nor model is given."""
        language, name = request.language, request.model
        if name is None:
            wanted = self._detect(script) if language.lower() == AUTO else self._resolve(language)
            models = [model for model in self.models if model.language.lower() == wanted]
        else:
            models = [self._named(name, language)]
        subject = models[0].language if name is None else name
        if job.choose:
            chosen = job.choose([model.manifest for model in models], request, subject)
            return next(model for model in models if model.manifest is chosen)
        if model := next((model for model in models if job in model.jobs), None):
            return model
        raise RequestError("unsupported_job", f"{subject} cannot do {job.name}; see GET /models.")

    def _named(self, name: str, language: str) -> Model:
        model = next((model for model in self.models if model.name == name), None)
        if model is None:
            names = listing(model.name for model in self.models)
            raise NotFoundError("unknown_model", f"No such model. These are loaded: {names}.")
        if language.lower() != AUTO and self._resolve(language) != model.language.lower():
            raise RequestError(
                "language_mismatch",
                f"{name} is a model of {model.language}. Leave out `language` or `model`.",
            )
        return model

    def _resolve(self, language: str) -> str:
        for tag in (language.lower(), _REGION.sub("", language.lower())):
            if tag in self._served:
                return self._served[tag]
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
        return f"`language` may be: {listing(model.language for model in self.models)}."
