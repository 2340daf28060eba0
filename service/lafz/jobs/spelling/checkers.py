"""Run all of a model's checkers on each text, and merge their findings."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Protocol

from lafz.common.slices import Steps
from lafz.jobs.job import Slices
from lafz.jobs.spelling.findings import CheckedText, Finding
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.languages.language import Rule
from lafz.runtime.components import Components
from lafz.text.tokeniser import SHORT_TEXT
from lafz.text.tokens import Keys, Token, keys_of

# A misspelt word misleads the tagger. But of a real word, the tagger knows more than the speller.
_PRECEDENCE = {"repetition": -1, "grammar": 1, "confusion": 2, "style": 2, "unknown": 2}


class Text:
    """A request, with what all the checkers read of it."""

    def __init__(self, components: Components, request: SpellcheckRequest) -> None:
        self._components, self.request = components, request
        self.keys: Keys = ()
        self._tokens: list[Token] | None = None

    @classmethod
    def read(cls, components: Components, request: SpellcheckRequest) -> Steps["Text"]:
        text = cls(components, request)
        if len(request.text) > SHORT_TEXT:
            text.keys = keys_of((yield from text.tokens()))
        else:
            text.keys = yield from components.keys(request.text)
        return text

    def tokens(self) -> Steps[list[Token]]:
        """Only a text that has errors needs its tokens' spans."""
        if self._tokens is None:
            self._tokens = yield from self._components.tokens(self.request.text)
        return self._tokens

    def wants(self, name: str, rule: Rule) -> bool:
        """Whether to try a rule of grammar or punctuation."""
        disabled = self.request.disabled_rules
        return self.request.context and name not in disabled and rule.kind not in disabled


class Checker(Protocol):
    def __call__(self, texts: Sequence[Text]) -> Slices[CheckedText]:
        """Check texts of plain prose in one language. A text's findings never overlap."""


class Checkers:
    def __init__(self, components: Components, checkers: Sequence[Checker]) -> None:
        self._components, self._checkers = components, checkers

    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[CheckedText]:
        texts = []
        for request in requests:
            texts.append((yield from Text.read(self._components, request)))
        so_far: list[list[CheckedText | Exception]] = [[] for _ in requests]
        for checker in self._checkers:
            for outcomes in checker(texts):
                if not outcomes:
                    yield None
                    continue
                for index, outcome in outcomes.items():
                    so_far[index].append(outcome)
                done = outcomes if checker is self._checkers[-1] else ()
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
