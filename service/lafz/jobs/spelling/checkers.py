"""Run all of a model's checkers on each text, and merge their findings."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Protocol

from lafz.jobs.job import Slices
from lafz.jobs.spelling.findings import CheckedText, Finding
from lafz.jobs.spelling.schema import SpellcheckRequest

# A misspelt word misleads the tagger. But of a real word, the tagger knows more than the speller.
_PRECEDENCE = {"repetition": -1, "grammar": 1, "confusion": 2, "style": 2, "unknown": 2}


class Checker(Protocol):
    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[CheckedText]:
        """Check texts of plain prose in one language. A text's findings never overlap."""


class Checkers:
    def __init__(self, checkers: Sequence[Checker]) -> None:
        self._checkers = checkers

    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[CheckedText]:
        so_far: list[list[CheckedText | Exception]] = [[] for _ in requests]
        for checker in self._checkers:
            for outcomes in checker(requests):
                for index, outcome in (outcomes or {}).items():
                    so_far[index].append(outcome)
                done = outcomes if outcomes and checker is self._checkers[-1] else ()
                yield {index: _merged(requests[index], so_far[index]) for index in done}


def _merged(
    request: SpellcheckRequest, outcomes: Sequence[CheckedText | Exception]
) -> CheckedText | Exception:
    findings, warnings, disabled = [], [], request.disabled_rules
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            return outcome
        findings += [f for f in outcome.findings if not (f.rule in disabled or f.kind in disabled)]
        warnings += outcome.warnings
    return CheckedText(without_overlaps(findings), warnings)


def without_overlaps(findings: list[Finding]) -> list[Finding]:
    """Sort the findings. Of two that overlap, the surer kind stays, or else the first."""
    if len(findings) < 2:
        return findings
    kept, taken, beside_grammar = [], set[int](), set[int]()
    for finding in sorted(findings, key=lambda one: _PRECEDENCE.get(one.kind, 0)):
        if taken.isdisjoint(span := range(finding.start, finding.end)):
            if finding.kind == "confusion" and not beside_grammar.isdisjoint(span):
                continue  # of two words that disagree, only one should change
            taken.update(span)
            kept.append(finding)
            if finding.kind == "grammar":
                beside_grammar.update((finding.start - 2, finding.end + 1))
    return sorted(kept, key=attrgetter("start"))
