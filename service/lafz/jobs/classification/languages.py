"""Classify a text of several languages: each model reads its own passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lafz.bundles.manifest import Manifest
from lafz.jobs.assignment import Assignment, Part, Plan, for_one_model, language_spans, without
from lafz.jobs.classification.schema import Classification, ClassifyRequest
from lafz.languages import ENGLISH

_MAX_EVIDENCE = 5


def plan_classification(request: ClassifyRequest, assignment: Assignment) -> Plan:
    main = assignment.model
    if not request.leaves_language_open or all(
        passage.model is main for passage in assignment.passages
    ):
        return for_one_model(request, assignment)
    task = main.tasks[request.task]
    # Abuse in a passage that a model reads is worth an answer, whatever the rest of the text is.
    if assignment.refusal and not (task.harmless and assignment.models):
        raise assignment.refusal

    def reader(model: Manifest | None, language: str) -> Manifest | None:
        if model and language == ENGLISH:
            return main
        return (
            model if model and set(model.tasks[request.task].labels) == set(task.labels) else None
        )

    read = [(reader(model, passage.language), passage) for passage, model, _ in assignment.passages]
    parts, word_counts = [], []
    for model in assignment.models:
        if words := sum(passage.word_count for assigned, passage in read if assigned is model):
            text = without(
                request.text, (passage for assigned, passage in read if assigned is not model)
            )
            parts.append(Part(model.name, request.model_copy(update={"text": text})))
            word_counts.append(words)
    if not parts:
        return for_one_model(request, assignment)
    skipped = language_spans([None if model else passage for model, passage in read])
    combine = partial(_combined, word_counts, task.harmless)

    def merge(answers: list[Classification]) -> Classification:
        answer = combine(answers)
        if assignment.refusal and answer.label == task.harmless:
            raise assignment.refusal
        return replace(answer, warnings=assignment.warnings, skipped=skipped)

    return Plan(parts, merge)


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
        scores=scores,
        truncated=truncated,
        evidence=words[:_MAX_EVIDENCE],
    )
