"""From a request's text to its model, and to a warning if that model cannot read it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lafz.bundles.manifest import SEVERAL_LANGUAGES
from lafz.engine.catalogue import Catalogue
from lafz.engine.jobs import JOB_OF, AnyJob
from lafz.engine.model import Model
from lafz.errors import RequestError
from lafz.jobs.request import Request
from lafz.jobs.warnings import AnswerWarning
from lafz.languages import english_name
from lafz.runtime.detection.detector import Verdict
from lafz.slices import Steps, gather
from lafz.text.scripts import LATIN, letters_by_script, main_script, scripts_of
from lafz.text.tokeniser import tokeniser_for

_NEARLY_ALL = 0.85  # of a text's letters; the others cannot make half of its words


class Route(NamedTuple):
    model: Model
    warning: AnswerWarning | None = None


class Router:
    def __init__(self, models: Sequence[Model]) -> None:
        self._catalogue, self._detector = Catalogue(models), models[0].components.detector
        self._in_any_language = tokeniser_for()

    def __call__(self, request: Request) -> Steps[Route]:
        job, model = JOB_OF[type(request)], None
        if not request.leaves_language_open:
            model = self._catalogue.choose(job, request, request.wanted_language)
            if model.language == SEVERAL_LANGUAGES:
                return Route(model)
        sample = request.language_sample()
        if (plain := _plain_scripts(sample)) is not None:
            if model and plain <= {model.manifest.script}:
                return Route(model)
            verdict, by_letters = Verdict(dict.fromkeys(plain, 1), {}, 0), next(iter(plain), None)
        else:
            tokens = yield from gather(self._in_any_language.unplaced(sample))
            verdict = yield from self._detector.judge(tokens)
            by_letters = None if model else main_script(sample, tokens)
        model = model or self._detected(job, request, verdict, by_letters)
        return Route(model, self._warning(job, model, verdict))

    def _detected(
        self, job: AnyJob, request: Request, verdict: Verdict, by_letters: str | None
    ) -> Model:
        """If no model of the language found can answer, that of most letters still may."""
        catalogue = self._catalogue
        if job.reads_romanised and verdict.script == LATIN and (tag := verdict.sure_latin):
            with suppress(RequestError):
                if catalogue.is_romanised(tag, model := catalogue.choose(job, request, tag)):
                    return model
        if verdict.script != by_letters:
            with suppress(RequestError):
                return catalogue.choose(job, request, catalogue.language_of(verdict.script))
        return catalogue.choose(job, request, catalogue.language_of(by_letters))

    def _warning(self, job: AnyJob, model: Model, verdict: Verdict) -> AnswerWarning | None:
        own, tag = model.manifest.script, verdict.sure_latin
        unread = {script: share for script, share in verdict.scripts.items() if script != own}
        if own == LATIN and tag and tag != model.language and self._detector.knows(model.language):
            unread = verdict.scripts
        elif job.reads_romanised and self._catalogue.is_romanised(
            tag or f"{model.language}-Latn", model
        ):
            unread.pop(LATIN, None)
        if 2 * sum(unread.values()) < 1:
            return None
        script = next(iter(unread))
        what = english_name(tag) if script == LATIN and tag else f"the {script} script"
        detail = f"Much of the text is in {what}, which {model.name} does not read."
        return AnswerWarning("other_language", detail)


def _plain_scripts(text: str) -> set[str] | None:
    """Its one script, if any; or None where only the words can show the language."""
    if len(scripts := scripts_of(text)) > 1:
        letters = letters_by_script(text)
        ((script, count),) = letters.most_common(1)
        scripts = {script} if count >= _NEARLY_ALL * letters.total() else {LATIN}
    return None if LATIN in scripts else scripts
