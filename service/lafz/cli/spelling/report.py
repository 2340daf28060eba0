"""Print what a check found, and sum it up."""

import json
import re
import sys
from bisect import bisect_right
from collections import Counter
from dataclasses import asdict
from typing import NamedTuple, TextIO

from lafz.cli.options import name_of
from lafz.cli.spelling.files import MALFORMED, NOT_UTF8, UNREADABLE, File
from lafz.files.tables import BOM
from lafz.jobs.spelling.findings import Finding
from lafz.jobs.spelling.schema import SpellCheck
from lafz.languages import UNDETERMINED, english_name

_LINE_END = re.compile(r"\r\n?|\n")
_LANGUAGES_NAMED = 5


class _Located(NamedTuple):
    file: str
    line: int
    column: int
    error: Finding
    is_written: bool

    def as_line(self) -> str:
        words = [suggestion.word for suggestion in self.error.suggestions]
        offer = f"{words[0]} (corrected)" if self.is_written else ", ".join(words)
        position = f"{self.file}:{self.line}:{self.column}"
        return f"{position}: {self.error.word} -> {offer or '(no suggestion)'}\n"

    def as_json(self) -> dict[str, object]:
        position = {"file": self.file, "line": self.line, "column": self.column}
        return position | asdict(self.error) | {"written": self.is_written}


class Report:
    """Findings go to `stream`. All else goes to standard error."""

    def __init__(self, stream: TextIO, as_json: bool, names_every_skip: bool) -> None:
        self._stream, self._as_json, self._names_every_skip = stream, as_json, names_every_skip
        self._kept: list[_Located] = []
        self._files = self._findings = self._fixable = self._fixed = 0
        self._skipped_files, self._skipped_passages = Counter[str](), Counter[str]()

    @property
    def has_errors_left(self) -> bool:
        return self._findings > self._fixed

    def add_skipped(self, file: File) -> None:
        reason = file.skipped_because or ""
        self._skipped_files[reason] += 1
        if file.is_named or self._names_every_skip or reason in (NOT_UTF8, MALFORMED, UNREADABLE):
            language = f", {_language_name(file.language)}" if file.language else ""
            note(file, f"skipped ({reason}{language}).")

    def add_checked(self, file: File, check: SpellCheck | None, is_written: bool) -> None:
        self._files += 1
        if not check:
            return
        for warning in check.warnings:
            if file.is_named or self._names_every_skip or warning.code != "other_language":
                note(file, warning.detail)
        self._skipped_passages.update(_language_name(span.language) for span in check.skipped)
        ends = _LINE_END.finditer(file.source.removeprefix(BOM)) if check.errors else ()
        starts = [0, *(end.end() for end in ends)]
        for error in check.errors:
            line, is_fixed = bisect_right(starts, error.start), is_written and error.applied
            column = 1 + error.start - starts[line - 1]
            located = _Located(name_of(file.path), line, column, error, is_fixed)
            self._findings += 1
            self._fixed += is_fixed
            self._fixable += error.applied and not is_fixed
            if self._as_json:
                self._kept.append(located)
            else:
                self._stream.write(located.as_line())

    def finish(self, is_quiet_if_clean: bool) -> None:
        if self._as_json:
            listed = [located.as_json() for located in self._kept]
            print(json.dumps(listed, ensure_ascii=False), file=self._stream)
        self._stream.flush()
        if self._findings or self._skipped_passages or not is_quiet_if_clean:
            print(self._summary(), file=sys.stderr)

    def _summary(self) -> str:
        fixable = f", {self._fixable:,} with a safe fix" if self._fixable else ""
        found = f"{_count(self._findings, 'finding')}, {self._fixed:,} fixed{fixable}"
        lines = [f"Checked {_count(self._files, 'file')}: {found}."]
        if files := self._skipped_files:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in files.most_common())
            lines.append(f"Skipped {_count(files.total(), 'path')}: {reasons}.")
        if passages := self._skipped_passages:
            named = [
                f"{count:,} in {name}" for name, count in passages.most_common(_LANGUAGES_NAMED)
            ]
            named += ["and others"] * (len(passages) > _LANGUAGES_NAMED)
            lines.append(f"Skipped {_count(passages.total(), 'passage')}: {', '.join(named)}.")
        return "\n".join(lines)


def note(file: File, message: str) -> None:
    print(f"lafz: {name_of(file.path)}: {message}", file=sys.stderr)


def _language_name(tag: str) -> str:
    return "an unknown language" if tag == UNDETERMINED else english_name(tag)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
