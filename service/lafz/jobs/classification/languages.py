"""Classify a text of several languages: each model reads its own passages."""

from collections.abc import Sequence
from dataclasses import replace

from lafz.bundles.manifest import Manifest, Task
from lafz.common.slices import Steps
from lafz.jobs.assignment import (
    Assignment,
    LanguageSpan,
    Part,
    Plan,
    language_spans,
    without,
)
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.jobs.posts import divide_post
from lafz.languages import ENGLISH

_MAX_EVIDENCE = 5


def plan_classification(request: ClassifyRequest, assignment: Assignment) -> Steps[Plan]:
    main = assignment.model
    task = main.tasks.get(request.task) or next(iter(main.tasks.values()))
    parts, word_counts, skipped = [Part(main.name, request)], [1], list[LanguageSpan]()
    if task.categories:
        parts, skipped = yield from divide_post(request, assignment)
    elif request.leaves_language_open and any(one.model is not main for one in assignment.passages):
        parts, word_counts, skipped = _by_passage(request, assignment, task) or (
            parts,
            word_counts,
            skipped,
        )
    # Abuse in a passage that a model reads is worth an answer, whatever the rest of the text is.
    if assignment.refusal and not (task.harmless and skipped):
        raise assignment.refusal

    def merge(answers: list[Classification]) -> Classification:
        alike = [one for one in answers if one.scores.keys() == answers[0].scores.keys()]
        answer = _combined(word_counts, task.harmless, alike) if len(alike) > 1 else answers[0]
        if assignment.refusal and answer.label == task.harmless:
            raise assignment.refusal
        warnings = answer.warnings + assignment.warnings
        return replace(answer, language=assignment.language, warnings=warnings, skipped=skipped)

    return Plan(parts, merge)


def _by_passage(
    request: ClassifyRequest, assignment: Assignment, task: Task
) -> tuple[list[Part], list[int], list[LanguageSpan]] | None:
    """Return each model's part and its number of words, and the passages that none reads."""

    def reader(model: Manifest | None, language: str) -> Manifest | None:
        if not model:
            return None
        theirs = model.tasks[request.task]
        is_alike = set(theirs.labels) == set(task.labels)
        if language == ENGLISH and not (is_alike and ENGLISH in theirs.languages):
            return assignment.model
        return model if is_alike else None

    read = [(reader(model, passage.language), passage) for passage, model, _ in assignment.passages]
    parts, word_counts = [], []
    for model in assignment.models:
        if words := sum(passage.word_count for assigned, passage in read if assigned is model):
            text = without(
                request.text, (passage for assigned, passage in read if assigned is not model)
            )
            parts.append(Part(model.name, request.model_copy(update={"text": text})))
            word_counts.append(words)
    skipped = language_spans([None if model else passage for model, passage in read])
    return (parts, word_counts, skipped) if parts else None


def _combined(
    word_counts: Sequence[int], harmless: str | None, answers: Sequence[Classification]
) -> Classification:
    """For abuse the worst answer decides. Otherwise each counts by its number of words."""
    main, truncated = answers[0], any(answer.truncated for answer in answers)
    if harmless:
        deciding = [min(answers, key=lambda answer: answer.scores[harmless])]
        scores = deciding[0].scores
    else:
        shares = [count / sum(word_counts) for count in word_counts]
        means = {
            label: sum(
                share * one.scores[label] for share, one in zip(shares, answers, strict=True)
            )
            for label in main.scores
        }
        scores = dict(sorted(means.items(), key=lambda pair: -pair[1]))
        deciding = [answer for answer in answers if answer.label == next(iter(scores))]
    words = sorted((word for one in deciding for word in one.evidence), key=lambda one: -one.weight)
    return replace(
        main,
        label=next(iter(scores)),
        labels=[next(iter(scores))],
        scores=scores,
        truncated=truncated,
        evidence=words[:_MAX_EVIDENCE],
    )
