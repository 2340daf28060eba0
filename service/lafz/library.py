"""The jobs as Python calls, with no server. `lafz` exports the names in `__all__`."""

import pickle
from collections.abc import Iterable
from functools import lru_cache
from os import PathLike
from typing import Any, TypedDict, Unpack, overload

from pydantic import ValidationError

from lafz.common.forking import no_fork
from lafz.engine.engine import Engine, Outcome
from lafz.engine.listing import ModelEntry
from lafz.engine.settings import Settings, read_settings
from lafz.errors import LafzError, RequestError, invalid_request
from lafz.formats import Format
from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.classification.schema import Classification, ClassifyRequest, Evidence
from lafz.jobs.detection.schema import DetectedWord, Detection, DetectLanguageRequest
from lafz.jobs.fill_mask.schema import FillMaskRequest
from lafz.jobs.moderation.schema import HarmfulSpan, ModerateRequest, Moderation
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.predictions import NextWords, Prediction
from lafz.jobs.request import Request
from lafz.jobs.spelling.findings import Finding, Suggestion
from lafz.jobs.spelling.schema import Method, SpellCheck, SpellcheckRequest
from lafz.jobs.transliteration.schema import (
    Spelling,
    TransliteratedWord,
    TransliterateRequest,
    Transliteration,
)
from lafz.jobs.warnings import AnswerWarning
from lafz.runtime.sessions.devices import Device

__all__ = [
    "AnswerWarning",
    "Classification",
    "DetectedWord",
    "Detection",
    "Evidence",
    "Finding",
    "HarmfulSpan",
    "Lafz",
    "LafzError",
    "LanguageSpan",
    "Misspelling",
    "Moderation",
    "NextWords",
    "Prediction",
    "RequestError",
    "SpellCheck",
    "Spelling",
    "Suggestion",
    "TransliteratedWord",
    "Transliteration",
]

Misspelling = Finding  # a finding of the spelling rule

Folder = str | PathLike[str]
Texts = list[str] | tuple[str, ...]

_CACHED_SETTINGS = 4
_LISTS = "known_words", "allowed_words", "blocked_words", "disabled_rules"


class _Model(TypedDict, total=False):
    model: str | None


class _Choice(_Model, total=False):
    language: str


class _Offers(_Choice, total=False):
    top_k: int
    allow_offensive: bool


class _Prediction(_Offers, total=False):
    prefix: str
    known_words: Iterable[str]
    fuzzy: bool
    english: bool
    transliterate: bool


class _Spelling(_Offers, total=False):
    format: Format
    strict: bool
    method: Method
    context: bool
    known_words: Iterable[str]
    disabled_rules: Iterable[str]


class _Task(_Choice, total=False):
    task: str
    explain: bool


class _Moderation(_Choice, total=False):
    threshold: float | dict[str, float]
    allowed_words: Iterable[str]
    blocked_words: Iterable[str]


class _Script(_Model, total=False):
    top_k: int
    allow_offensive: bool
    known_words: Iterable[str]
    keep_english: bool
    keep_punctuation: bool
    format: Format


class Lafz:
    """Each job takes a text or a list of texts, and the fields of its HTTP route as keywords.

    A model loads when it is first needed. Several threads may share one instance.
    """

    def __init__(
        self,
        models: Folder | Iterable[Folder] | None = None,
        *,
        exclude: Iterable[str] | None = None,
        device: Device | None = None,
        threads: int | None = None,
    ) -> None:
        """`models` are further model folders. What is left out comes from its LAFZ_* variable."""
        folders = [models] if isinstance(models, str | PathLike) else models
        settings = read_settings(models=folders, exclude=exclude, device=device, threads=threads)
        self._open(settings.model_copy(update={"models": [f.absolute() for f in settings.models]}))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the settings. A process loads the models once, however often it gets them."""
        return _unpickled, (type(self), pickle.dumps(self._engine.settings))

    def _open(self, settings: Settings) -> None:
        with no_fork:
            self._engine = Engine(settings, defer=True)

    def models(self) -> list[ModelEntry]:
        return [ModelEntry.of(model) for model in self._engine.models]

    @overload
    def predict_next(self, text: str = "", **fields: Unpack[_Prediction]) -> NextWords: ...
    @overload
    def predict_next(self, text: Texts, **fields: Unpack[_Prediction]) -> list[NextWords]: ...
    def predict_next(self, text: str | Texts = "", **fields: Unpack[_Prediction]) -> Any:
        """The likeliest next words, or the likeliest completions of `prefix`."""
        return self._answer(PredictNextRequest, text, dict(fields))

    @overload
    def spellcheck(self, text: str, **fields: Unpack[_Spelling]) -> SpellCheck: ...
    @overload
    def spellcheck(self, text: Texts, **fields: Unpack[_Spelling]) -> list[SpellCheck]: ...
    def spellcheck(self, text: str | Texts, **fields: Unpack[_Spelling]) -> Any:
        """Errors of spelling, grammar and punctuation, and the text with the safe fixes applied."""
        return self._answer(SpellcheckRequest, text, dict(fields))

    @overload
    def classify(self, text: str, **fields: Unpack[_Task]) -> Classification: ...
    @overload
    def classify(self, text: Texts, **fields: Unpack[_Task]) -> list[Classification]: ...
    def classify(self, text: str | Texts, **fields: Unpack[_Task]) -> Any:
        """The text's label for a task, and the score of every label."""
        return self._answer(ClassifyRequest, text, dict(fields))

    @overload
    def moderate(self, text: str, **fields: Unpack[_Moderation]) -> Moderation: ...
    @overload
    def moderate(self, text: Texts, **fields: Unpack[_Moderation]) -> list[Moderation]: ...
    def moderate(self, text: str | Texts, **fields: Unpack[_Moderation]) -> Any:
        """Whether a post is harmful: its categories, their spans, and the masked text."""
        return self._answer(ModerateRequest, text, dict(fields))

    @overload
    def fill_mask(self, text: str, **fields: Unpack[_Offers]) -> NextWords: ...
    @overload
    def fill_mask(self, text: Texts, **fields: Unpack[_Offers]) -> list[NextWords]: ...
    def fill_mask(self, text: str | Texts, **fields: Unpack[_Offers]) -> Any:
        """The likeliest words for the text's one `[MASK]`."""
        return self._answer(FillMaskRequest, text, dict(fields))

    @overload
    def transliterate(self, text: str, to: str, **fields: Unpack[_Script]) -> Transliteration: ...
    @overload
    def transliterate(
        self, text: Texts, to: str, **fields: Unpack[_Script]
    ) -> list[Transliteration]: ...
    def transliterate(self, text: str | Texts, to: str, **fields: Unpack[_Script]) -> Any:
        """The text in the script of a language, such as `hi`, or in Roman letters: `hi-Latn`."""
        return self._answer(TransliterateRequest, text, {**fields, "to": to})

    @overload
    def detect_language(self, text: str, **fields: Unpack[_Model]) -> Detection: ...
    @overload
    def detect_language(self, text: Texts, **fields: Unpack[_Model]) -> list[Detection]: ...
    def detect_language(self, text: str | Texts, **fields: Unpack[_Model]) -> Any:
        """The language of the text, of each of its passages and of each of its words."""
        return self._answer(DetectLanguageRequest, text, dict(fields))

    def _answer(self, kind: type[Request], text: str | Texts, fields: dict[str, Any]) -> Any:
        for name in _LISTS:
            if (words := fields.get(name)) is not None:
                fields[name] = [words] if isinstance(words, str) else list(words)
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            (answer,) = self._answer(kind, [text], fields)
            return answer
        texts, answers, size = list(text), [], self._engine.settings.max_batch
        for first in range(0, len(texts), size):
            outcomes = self._outcomes(kind, texts[first : first + size], fields)
            for index, outcome in enumerate(outcomes, first):
                if isinstance(outcome, RequestError) and len(texts) > 1:
                    raise type(outcome)(outcome.code, f"At index {index} of the list: {outcome}")
                if isinstance(outcome, Exception):
                    raise outcome
                answers.append(outcome)
        return answers

    def _outcomes(self, kind: type[Request], texts: Texts, fields: dict[str, Any]) -> list[Outcome]:
        """Answer the texts, and stop at the first one that is not a valid request."""
        requests, faults = [], []
        try:
            for text in texts:
                requests.append(kind(text=text, **fields))
        except ValidationError as error:
            faults.append(invalid_request(error.errors()))
        with no_fork:
            return self._engine.answer(requests) + faults


@lru_cache(_CACHED_SETTINGS)
def _unpickled(kind: type[Lafz], settings: bytes) -> Lafz:
    lafz = kind.__new__(kind)
    lafz._open(pickle.loads(settings))
    return lafz
