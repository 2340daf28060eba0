"""Choose the model that answers a request."""

import re
from collections.abc import Sequence

from lafz.bundles.components import TransliterationConfig
from lafz.bundles.manifest import SEVERAL_LANGUAGES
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
        self._of_one_language = [m for m in models if m.language != SEVERAL_LANGUAGES]
        served = served_tags(model.language for model in models)
        self._served = {tag.lower(): own.lower() for tag, own in served.items()}
        self._romanised = {
            f"{model.language}-latn".lower(): model.language.lower()
            for model in models
            if TransliterationConfig.is_in(model.manifest)
        }

    def choose(self, job: Job[Asked, Answer], request: Asked, language: str) -> Model:
        if (name := request.model) is None:
            if language == SEVERAL_LANGUAGES and language not in self._served:
                raise RequestError("unsupported_job", f"No loaded model can do {job.name}.")
            wanted = self._resolve(language, job.reads_romanised)
            models = [model for model in self.models if model.language.lower() == wanted]
        else:
            models = [self._named(name, language, job.reads_romanised)]
        subject = models[0].language if name is None else name
        if job.choose:
            chosen = job.choose([model.manifest for model in models], request, subject)
            return next(model for model in models if model.manifest is chosen)
        if model := next((model for model in models if job in model.jobs), None):
            return model
        raise RequestError("unsupported_job", f"{subject} cannot do {job.name}; see GET /models.")

    def language_of(self, script: str | None) -> str:
        if script is None:
            raise RequestError(
                "language_needed", f"The text has no letters to show its language. {self._offer()}"
            )
        for model in self._of_one_language:
            if model.manifest.script == script:
                return model.language
        raise RequestError(
            "unsupported_language", f"No model reads the {script} script. {self._offer()}"
        )

    def is_romanised(self, tag: str, model: Model) -> bool:
        """Whether `tag` is the model's language in Roman letters, and the model can read that."""
        own = f"{model.language}-latn".lower()
        return own in self._romanised and tag.lower() in (own, self._served.get(own))

    def _named(self, name: str, language: str, reads_romanised: bool) -> Model:
        model = next((model for model in self.models if model.name == name), None)
        if model is None:
            names = listing(model.name for model in self.models)
            raise NotFoundError("unknown_model", f"No such model. These are loaded: {names}.")
        if language.lower() in (AUTO, SEVERAL_LANGUAGES):
            return model
        if self._resolve(language, reads_romanised) != model.language.lower():
            raise RequestError(
                "language_mismatch",
                f"{name} is a model of {model.language}. Leave out `language` or `model`.",
            )
        return model

    def _resolve(self, language: str, reads_romanised: bool) -> str:
        for tag in (language.lower(), _REGION.sub("", language.lower())):
            if own := self._served.get(tag) or (reads_romanised and self._romanised.get(tag)):
                return own
        raise RequestError("unsupported_language", f"No model has that language. {self._offer()}")

    def _offer(self) -> str:
        return f"The languages are: {listing(model.language for model in self._of_one_language)}."
