"""Print what a check found, and sum it up."""

import json
import sys
from collections import Counter
from typing import Literal, TextIO

from lafz.cli.spelling.baseline import Baseline
from lafz.cli.spelling.files import MALFORMED, NOT_UTF8, UNREADABLE, File
from lafz.cli.spelling.located import Located, locate, sarif_log
from lafz.files.tables import BOM
from lafz.files.text_files import name_of
from lafz.jobs.spelling.schema import SpellCheck
from lafz.languages import UNDETERMINED, english_name

OutputFormat = Literal["text", "json", "github", "sarif"]

_LANGUAGES_NAMED = 5


class Report:
    """Findings go to `stream`. All else goes to standard error."""

    def __init__(
        self, stream: TextIO, style: OutputFormat, names_every_skip: bool, baseline: Baseline | None
    ) -> None:
        self._stream, self._style, self._names_every_skip = stream, style, names_every_skip
        self._baseline = baseline
        self._kept: list[Located] = []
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
        found = list(
            locate(name_of(file.path), file.source.removeprefix(BOM), check.errors, is_written)
        )
        for one in self._baseline.new_findings(file.path, found) if self._baseline else found:
            self._findings += 1
            self._fixed += one.is_written
            self._fixable += one.error.applied and not one.is_written
            if self._style in ("json", "sarif"):
                self._kept.append(one)
            else:
                self._stream.write(one.as_github() if self._style == "github" else one.as_line())

    def finish(self, is_quiet_if_clean: bool) -> None:
        if self._baseline and self._baseline.is_recording:
            self._baseline.save()
        if self._style in ("json", "sarif"):
            whole = (
                sarif_log(self._kept)
                if self._style == "sarif"
                else [one.as_json() for one in self._kept]
            )
            print(json.dumps(whole, ensure_ascii=False), file=self._stream)
        self._stream.flush()
        if self._findings or self._skipped_passages or self._baseline or not is_quiet_if_clean:
            print(self._summary(), file=sys.stderr)

    def _summary(self) -> str:
        fixable = f", {self._fixable:,} with a safe fix" if self._fixable else ""
        found = f"{_count(self._findings, 'finding')}, {self._fixed:,} fixed{fixable}"
        lines = [f"Checked {_count(self._files, 'file')}: {found}."]
        if baseline := self._baseline:
            verb = "Recorded" if baseline.is_recording else "Passed over"
            lines.append(f"{verb} {_count(baseline.known, 'finding')} in {baseline.path}.")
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
