"""The rules that a pattern can state exactly: punctuation, its spacing, and repeated words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

from lafz.common.slices import Steps, gather
from lafz.formats import ARTICLES
from lafz.jobs.job import Slices
from lafz.jobs.spelling.checkers import Text, without_overlaps
from lafz.jobs.spelling.findings import CheckedText, Finding, finding_of
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.languages.language import RulePattern
from lafz.languages.rules import rules_of
from lafz.text.scripts import LATIN, word_script

_LETTER = "[\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0971-\u09e3\u09f0\u09f1]"
_LINE_END = re.compile(r"[\r\n]")
_CHARACTERS_PER_SLICE = 4096
_LOOK_BACK = 8  # characters, among which is a letter that shows whose text a mark is in

_Match = tuple[str, RulePattern, re.Match[str]]  # with its rule's id


class Patterns:
    def __init__(self, language: str, script: str) -> None:
        self._rules, self._script = rules_of(language), script
        self._patterns = [
            (name, re.compile(_either_encoding(pattern.find).replace("LETTER", _LETTER)), pattern)
            for name, rule in self._rules.items()
            for pattern in rule.patterns
        ]

    def __call__(self, texts: Sequence[Text]) -> Slices[CheckedText]:
        checked = {}
        for index, text in enumerate(texts):
            matches = yield from self._matches(text)
            findings = (
                (yield from gather(self._findings(text.request.text, matches))) if matches else []
            )
            checked[index] = CheckedText(without_overlaps(findings), [])
        yield checked

    def _matches(self, text: Text) -> Steps[list[_Match]]:
        request, matches = text.request, []
        for name, compiled, pattern in self._patterns:
            if _applies(pattern, request) and text.wants(name, self._rules[name]):
                matches += [
                    (name, pattern, one) for one in (yield from _search(compiled, request.text))
                ]
        return matches

    def _findings(self, text: str, matches: Sequence[_Match]) -> Iterator[Finding]:
        line_ends = [*(found.start() for found in _LINE_END.finditer(text)), len(text)]

        @cache
        def line_has(pattern: str, line: int) -> bool:
            start = line_ends[line - 1] + 1 if line else 0
            return bool(pattern and re.search(pattern, text[start : line_ends[line]]))

        for name, pattern, match in matches:
            start, end = match.start() + pattern.skip, match.end()
            line = bisect_right(line_ends, start)
            if self._is_own(text, start) and not line_has(pattern.unless, line):
                replacement, is_safe = match.expand(pattern.replace), line_has(pattern.safe, line)
                yield finding_of(
                    name, self._rules[name], text, start, end, replacement, is_safe=is_safe
                )

    def _is_own(self, text: str, position: int) -> bool:
        """A model's text also has the other scripts' passages, which their own models check."""
        before = text[max(0, position - _LOOK_BACK) : position + 1]
        return self._script == LATIN or word_script(before) == self._script


def _search(pattern: re.Pattern[str], text: str) -> Steps[list[re.Match[str]]]:
    """Find every match, with a pause between lines. No pattern looks past the end of its line."""
    matches, start = list[re.Match[str]](), 0
    while line_end := _LINE_END.search(text, start + _CHARACTERS_PER_SLICE):
        matches += pattern.finditer(text, start, start := line_end.end())
        yield
    return matches + list(pattern.finditer(text, start))


def _applies(pattern: RulePattern, request: SpellcheckRequest) -> bool:
    return pattern.needs in request.text and (
        request.format in ARTICLES or not pattern.is_separator
    )


def _either_encoding(pattern: str) -> str:
    """Bengali's ya with a dot has one code point or two. A look-behind cannot take both."""
    return (
        pattern if "(?<=" in pattern else pattern.replace("\u09af\u09bc", "(?:\u09af\u09bc|\u09df)")
    )
