"""What the engine tells a job about a request's text: its passages, and the model for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lafz.bundles.manifest import Manifest
from lafz.errors import RequestError
from lafz.formats.prose import Prose
from lafz.jobs.request import Request
from lafz.jobs.warnings import AnswerWarning
from lafz.text.passages import Passage, language_runs


@dataclass(frozen=True)
class LanguageSpan:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    start: int
    end: int
    language: str


class Assigned(NamedTuple):
    passage: Passage
    model: Manifest | None  # None if no model may read it
    may_change: bool  # whether its language is certain enough to change its text


class Assignment(NamedTuple):
    model: Manifest  # for most of the text; the answer names it
    passages: list[Assigned]
    prose: Prose | None  # of a document; the passages' positions are then in its text
    warnings: list[AnswerWarning]
    refusal: RequestError | None  # if most of the text is surely in a language that no model reads
    max_characters: int  # that one request may have
    language: str  # of most of the text that the main model reads
    model_of_script: Callable[[str], Manifest | None]  # for words that are in no passage's script

    @property
    def models(self) -> list[Manifest]:
        """Those that have a passage, the main one first."""
        models = {passage.model.name: passage.model for passage in self.passages if passage.model}
        return sorted(models.values(), key=lambda model: model is not self.model)


class Part(NamedTuple):
    """A request that needs no routing."""

    model: str
    request: Request


class Plan(NamedTuple):
    """The work for one request, and the way from the parts' answers to its own."""

    parts: list[Part]
    merge: Callable[[list[Any]], Any]


def for_one_model(request: Request, assignment: Assignment) -> Plan:
    """The plan of a job that gives the whole text to the main model."""
    if assignment.refusal:
        raise assignment.refusal

    def merge(answers: list[Any]) -> Any:
        answers[0].warnings.extend(assignment.warnings)
        return answers[0]

    return Plan([Part(assignment.model.name, request)], merge)


def without(text: str, passages: Iterable[Passage]) -> str:
    """Line breaks take the place of the passages, so that no position moves."""
    pieces, done = list[str](), 0
    for passage in passages:
        pieces += text[done : passage.start], "\n" * (passage.end - passage.start)
        done = passage.end
    return "".join([*pieces, text[done:]])


def language_spans(passages: Sequence[Passage | None]) -> list[LanguageSpan]:
    return [LanguageSpan(*run) for run in language_runs(passages)]
