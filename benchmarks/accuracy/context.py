"""Spelling in sentences with planted errors."""

import random
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from benchmarks.accuracy.figures import Figure, Figures, miscalibration, ratio
from benchmarks.accuracy.material import Material
from benchmarks.accuracy.spelling import Check, first_scores, suggested
from lafz.engine.model import Model
from lafz.jobs.spelling.findings import Finding
from lafz.jobs.spelling.schema import SpellingConfig
from lafz.text.tokens import Kind
from lafz_training.data.errors.text_errors import ErrorPlanter

_LINES = 1000
_ERROR_RATE = 0.08


class _Error(NamedTuple):
    kind: str
    meant: str
    flag: Finding | None  # the finding that covers exactly this error's span
    plain_flag: Finding | None  # without context

    def is_first(self, flag: Finding | None) -> bool:
        return flag is not None and suggested(flag)[:1] == [self.meant]

    @property
    def is_mended(self) -> bool:
        return self.flag is not None and self.flag.applied and self.is_first(self.flag)


class _Line(NamedTuple):
    errors: list[_Error]
    flags: list[Finding]


def score(check: Check, plain: Check, model: Model, material: Material) -> Figures:
    """`plain` reads no context. Its flags choose the errors whose suggestions are compared."""
    lines = _checked_lines(check, plain, model, material)

    def of_errors(kinds: set[str], is_hit: Callable[[_Error], object]) -> Figure:
        chosen = [[error for error in line.errors if error.kind in kinds] for line in lines]
        return ratio([(sum(bool(is_hit(e)) for e in errors), len(errors)) for errors in chosen])

    every = {"misspelt", "common", "joined", "split"}
    compared = [[e for e in line.errors if e.kind == "misspelt" and e.plain_flag] for line in lines]
    stated = [
        pair
        for errors, flags in lines
        for flag in flags
        for pair in first_scores([flag], next((e.meant for e in errors if e.flag is flag), None))
    ]
    return {
        "Flags: precision": ratio(
            [(sum(bool(e.flag) for e in errors), len(flags)) for errors, flags in lines]
        ),
        "Flags: recall": of_errors(every, lambda error: error.flag),
        "Changes: precision": ratio(
            [(sum(e.is_mended for e in es), sum(f.applied for f in flags)) for es, flags in lines]
        ),
        "Changes: recall": of_errors(every, lambda error: error.is_mended),
        "First suggestion wrong": ratio(
            [(sum(not e.is_first(e.flag) for e in errors), len(errors)) for errors in compared]
        ),
        "Common word in the wrong place flagged": of_errors({"common"}, lambda error: error.flag),
        "Joins and splits mended": of_errors({"joined", "split"}, lambda error: error.is_mended),
        "Calibration error": miscalibration(stated),
    }


def _checked_lines(check: Check, plain: Check, model: Model, material: Material) -> list[_Line]:
    planter, rng = ErrorPlanter(material.script, material.misspeller), random.Random(0)
    trusted_count, lines = model.components.bundle.config(SpellingConfig).trusted_count, []
    for line in material.lines(_LINES):
        clean = [
            t.key if t.kind is Kind.WORD else line[t.start : t.end]
            for t in material.tokeniser(line)
        ]
        noisy, planted = planter.plant(clean, _ERROR_RATE, rng)
        text, starts = " ".join(noisy), [0, *accumulate(len(key) + 1 for key in noisy)]
        flags = check(text)
        by_span = [{(f.start, f.end): f for f in found} for found in (flags, plain(text))]
        errors = []
        for start, end, meant, kind in planted:
            span = starts[start], starts[end] - 1
            is_common = (
                kind == "misspelt"
                and model.components.vocabulary.lexicon.count(noisy[start]) >= trusted_count
            )
            flag, plain_flag = (found.get(span) for found in by_span)
            errors.append(_Error("common" if is_common else kind, meant, flag, plain_flag))
        lines.append(_Line(errors, flags))
    return lines
