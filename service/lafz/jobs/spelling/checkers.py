"""Run all of a model's checkers on each text, and merge their findings."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Protocol

from lafz.jobs.job import Slices
from lafz.jobs.spelling.findings import CheckedText
from lafz.jobs.spelling.schema import SpellcheckRequest


class Checker(Protocol):
    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[CheckedText]:
        """Check texts of plain prose in one language. A text's findings never overlap."""


class Checkers:
    def __init__(self, checkers: Sequence[Checker]) -> None:
        """Where two findings overlap, that of the earlier checker is kept."""
        self._checkers = checkers

    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[CheckedText]:
        so_far: dict[int, CheckedText | Exception] = {}
        for checker in self._checkers:
            for outcomes in checker(requests):
                done = {
                    index: _merged(so_far.pop(index), outcome) if index in so_far else outcome
                    for index, outcome in (outcomes or {}).items()
                }
                if checker is self._checkers[-1]:
                    yield done
                else:
                    so_far |= done
                    yield None


def _merged(
    first: CheckedText | Exception, second: CheckedText | Exception
) -> CheckedText | Exception:
    if isinstance(first, Exception):
        return first
    if isinstance(second, Exception):
        return second
    taken = {
        position for finding in first.findings for position in range(finding.start, finding.end)
    }
    others = [
        finding
        for finding in second.findings
        if taken.isdisjoint(range(finding.start, finding.end))
    ]
    findings = sorted([*first.findings, *others], key=attrgetter("start"))
    return CheckedText(findings, [*first.warnings, *second.warnings])
