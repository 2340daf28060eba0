"""From a request's text to its passages, and from each passage to the model that reads it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial

from lafz.bundles.manifest import SEVERAL_LANGUAGES, Manifest
from lafz.common.slices import Steps, finish
from lafz.engine.catalogue import Catalogue
from lafz.engine.jobs import JOB_OF, AnyJob
from lafz.engine.model import Model
from lafz.errors import RequestError
from lafz.formats.prose import Tags
from lafz.jobs.assignment import Assigned, Assignment
from lafz.jobs.request import AUTO, Request
from lafz.jobs.warnings import AnswerWarning
from lafz.languages import ENGLISH, UNDETERMINED, english_name
from lafz.runtime.detection.passage_finder import PassageFinder, Served
from lafz.text.passages import Certainty, Passage, language_scores, weights_of
from lafz.text.scripts import LATIN, main_script
from lafz.text.tokeniser import SHORT_TEXT, tokeniser_for

_LATIN_WORDS_TO_WARN = 3  # fewer seldom show their language
_ENGLISH_WORDS_TO_REFUSE = 6  # a message in Roman letters often begins with a few
_CACHED_CONTEXTS = 256


class Router:
    def __init__(self, models: Sequence[Model]) -> None:
        self._catalogue = Catalogue(models)
        self._finder = cache(partial(PassageFinder, models[0].components.detector))
        # The words before the caret stay the same for all the keys of a word.
        self._passages_before = lru_cache(_CACHED_CONTEXTS)(
            lambda served, text: finish(self._finder(served)(text))
        )

    def _named_model(self, request: Request) -> Model | None:
        if request.model is None and (only := self._catalogue.only_model_of(request.task_name)):
            return only
        if request.leaves_language_open:
            return None
        return self._catalogue.choose(JOB_OF[type(request)], request, request.wanted_language)

    def __call__(self, request: Request, path_tags: Tags, max_characters: int) -> Steps[Assignment]:
        """`path_tags` are the languages that the path of the text's file names."""
        job, named = JOB_OF[type(request)], self._named_model(request)
        # A caller who names a language still wants to know of abuse in the post's other scripts.
        sole = (
            None if named and not request.model and _moderates(named.manifest, request) else named
        )
        has_language = sole is not None and sole.language != SEVERAL_LANGUAGES
        served = self._catalogue.served(job, sole if has_language else None, request.task_name)
        prose = yield from request.document()
        text, declarations = prose.text if prose else request.language_sample(), [(0, Tags())]
        if prose and not named:
            declarations = [(start, tags + path_tags) for start, tags in prose.declarations()]
        elif named and not sole:
            declarations = [(0, (request.wanted_language,))]
        if job.per_keystroke and len(text) <= SHORT_TEXT:
            passages = self._passages_before(served, text)
        else:
            passages = yield from self._finder(served)(text, declarations)

        refusal = None
        if sole:
            model, assigned = (
                sole.manifest,
                [_for_named(p, sole.manifest, served) for p in passages],
            )
        else:
            assigned = self._by_language(job, request, passages, served)
            given = named.manifest if named else _model_at(request.caret(text), assigned)
            model = given or self._main_model(job, request, text, assigned, served)
            refusal = None if given else self._refusal(assigned)
        warnings = _warnings(assigned, served, bool(named)) if has_language or not sole else []
        language = _language_read(request, model, assigned)
        of_script = partial(self._model_of_script, job, request, served)
        return Assignment(
            model, assigned, prose, warnings, refusal, max_characters, language, of_script
        )

    def _model_of_script(
        self, job: AnyJob, request: Request, served: Served, script: str
    ) -> Manifest | None:
        with suppress(RequestError):  # such as a model that lacks the task
            return self._catalogue.choose(job, request, served.by_script.get(script, "")).manifest
        return None

    def _by_language(
        self, job: AnyJob, request: Request, passages: Sequence[Passage], served: Served
    ) -> list[Assigned]:
        models: dict[str | None, Manifest | None] = {None: None}
        assigned = []
        for passage in passages:
            if (language := self._read_as(job, passage, served)) not in models:
                models[language] = None
                with suppress(RequestError):  # such as a model that lacks the task
                    models[language] = self._catalogue.choose(job, request, language or "").manifest
            is_certain = passage.certainty > Certainty.DOUBTFUL
            assigned.append(Assigned(passage, models[language], is_certain))
        return assigned

    def _read_as(self, job: AnyJob, passage: Passage, served: Served) -> str | None:
        """The language of the model for a passage. In doubt, that is its script's usual one."""
        if passage.language.lower() in served.own_tags:
            return self._catalogue.reader_of(job, passage.language)
        is_tolerated = passage.language == ENGLISH and job.reads_english
        if passage.certainty == Certainty.DOUBTFUL or is_tolerated:
            return served.by_script.get(passage.script)
        return None

    def _main_model(
        self,
        job: AnyJob,
        request: Request,
        text: str,
        assigned: Sequence[Assigned],
        served: Served,
    ) -> Manifest:
        """That of most words. If no passage has a model, that of the script of most letters."""
        weights, models = defaultdict[str, float](float), {}
        passages = [one.passage for one in assigned]
        for (_, model, _), weight in zip(assigned, weights_of(passages), strict=True):
            if model:
                models[model.name] = model
                weights[model.name] += weight
        if models:
            return models[
                max(weights, key=lambda name: (weights[name], models[name].script != LATIN))
            ]
        scripts = (passage.script for passage in passages if passage.script in served.by_script)
        by_letters = main_script(text, tokeniser_for().scan(text))
        script = by_letters if by_letters in served.by_script else next(scripts, by_letters)
        if script is None and request.task_name:
            # Emoji and signs are the same in every language.
            for other in (LATIN, *served.by_script):
                if reader := self._model_of_script(job, request, served, other):
                    return reader
        language = served.by_script.get(script or "") or self._catalogue.language_of(script)
        return self._catalogue.choose(job, request, language).manifest

    def _refusal(self, assigned: Sequence[Assigned]) -> RequestError | None:
        unread = _most_of(assigned, [one.model is None for one in assigned])
        sure = [passage for passage in unread if passage.certainty == Certainty.SURE]
        words = sum(passage.word_count for passage in sure)
        if not sure or (sure[0].language == ENGLISH and words < _ENGLISH_WORDS_TO_REFUSE):
            return None
        cause = f"Most of the text is in {_description(sure[0])}, which no model reads for this."
        return RequestError("unsupported_language", f"{cause} {self._catalogue.offer()}")


def _moderates(model: Manifest, request: Request) -> bool:
    return request.task_name in model.tasks and bool(model.tasks[request.task_name].categories)


def _language_read(request: Request, model: Manifest, assigned: Sequence[Assigned]) -> str:
    """That of the model, unless most of what it reads is in another language that it learnt."""
    wanted, task = request.wanted_language, model.tasks.get(request.task_name or "")
    if model.language == SEVERAL_LANGUAGES:
        found = next(iter(language_scores([one.passage for one in assigned])))
        return found if wanted.lower() == AUTO else wanted
    if not (assigned or wanted.lower() != AUTO):
        return UNDETERMINED
    if not (task and task.languages):
        return model.language
    if wanted.lower() == AUTO:
        wanted = next(
            iter(language_scores([one.passage for one in assigned if one.model is model]))
        )
    matching = (tag for tag in task.languages if f"{wanted}-".lower().startswith(f"{tag}-".lower()))
    return next(matching, model.language)


def _for_named(passage: Passage, model: Manifest, served: Served) -> Assigned:
    """A passage is taken to be in the language that the caller named, unless it clearly is not."""
    is_in_doubt = passage.script in served.by_script and passage.certainty == Certainty.DOUBTFUL
    is_read = is_in_doubt or passage.language.lower() in served.own_tags
    return Assigned(passage, model if is_read else None, may_change=is_read)


def _model_at(position: int | None, assigned: Sequence[Assigned]) -> Manifest | None:
    """A writer wants words in the language that is being typed, whatever came before."""
    if position is None or not assigned:
        return None
    index = bisect_right(assigned, position, key=lambda one: one.passage.start)
    _, model, is_certain = assigned[max(index - 1, 0)]
    return model if is_certain else None


def _warnings(assigned: Sequence[Assigned], served: Served, is_named: bool) -> list[AnswerWarning]:
    def is_other(passage: Passage, model: Manifest | None) -> bool:
        if not model:
            return True
        if passage.language.lower() in served.own_tags:
            return False
        if passage.certainty > Certainty.DOUBTFUL:
            return True
        is_short = passage.script == LATIN and passage.word_count < _LATIN_WORDS_TO_WARN
        return not (is_named or is_short)

    are_others = [is_other(one.passage, one.model) for one in assigned]
    if not (others := _most_of(assigned, are_others, 0)):
        return []
    verb = "is" if others[0].certainty else "may be"
    detail = (
        f"Much of the text {verb} in {_description(others[0])}, which this model does not read."
    )
    return [AnswerWarning("other_language", detail)]


def _most_of(
    assigned: Sequence[Assigned], is_chosen: Sequence[bool], margin: float = 0.1
) -> list[Passage]:
    """The chosen passages, the longest first, if they outweigh the others by `margin` words."""
    if not any(is_chosen):
        return []
    passages = [one.passage for one in assigned]
    weights = zip(weights_of(passages), is_chosen, strict=True)
    if sum(weight if chosen else -weight for weight, chosen in weights) < margin:
        return []
    chosen = (passage for passage, is_wanted in zip(passages, is_chosen, strict=True) if is_wanted)
    return sorted(chosen, key=lambda passage: -passage.word_count)


def _description(passage: Passage) -> str:
    if passage.language == UNDETERMINED:
        return f"an unknown language of the {passage.script} script"
    name = english_name(passage.language)
    return name if name == passage.language else f"{name} ({passage.language})"
