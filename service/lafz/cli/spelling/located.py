"""A finding with its place in a file, in each format of output."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from lafz.jobs.spelling.findings import SPELLING_RULE, Finding
from lafz.jobs.spelling.listing import list_rules
from lafz.text.lines import Lines

_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Located(NamedTuple):
    """Lines and columns count from 1, and columns count code points."""

    file: str
    line: int
    column: int
    end: tuple[int, int]  # the line and the column just after it
    line_text: str
    error: Finding
    is_written: bool

    @property
    def change(self) -> str:
        """Spaces and marks are hard to see, so all but a spelling's are in quotation marks."""
        error = self.error
        show = str if error.rule == SPELLING_RULE else '"{}"'.format
        words = [show(suggestion.word) for suggestion in error.suggestions]
        offer = f"{words[0]} (corrected)" if self.is_written else ", ".join(words)
        return f"{show(error.word)} -> {offer or '(no suggestion)'}"

    def as_line(self) -> str:
        error = self.error
        why = "" if error.rule == SPELLING_RULE else f" [{error.rule}] {error.message}"
        return f"{self.file}:{self.line}:{self.column}: {self.change}{why}\n"

    def as_json(self) -> dict[str, object]:
        position = {"file": self.file, "line": self.line, "column": self.column}
        return position | asdict(self.error) | {"written": self.is_written}

    def as_github(self) -> str:
        """Write it as a workflow command of GitHub Actions, whose last column is inclusive."""
        fields = {
            "file": _relative(self.file),
            "line": self.line,
            "endLine": self.end[0],
            "col": self.column,
            "endColumn": max(self.column, self.end[1] - 1),
            "title": f"lafz ({self.error.rule})",
        }
        listed = ",".join(
            f"{name}={str(value).translate(_IN_A_PROPERTY)}" for name, value in fields.items()
        )
        message = f"{self.error.message} {self.change}".translate(_IN_A_MESSAGE)
        return f"::{'notice' if self.is_written else 'error'} {listed}::{message}\n"

    def as_sarif(self) -> dict[str, Any]:
        file = {"uri": quote(os.fsencode(_relative(self.file)))}
        region = {
            "startLine": self.line,
            "startColumn": self.column,
            "endLine": self.end[0],
            "endColumn": self.end[1],
        }
        # SARIF reads braces in a message as placeholders.
        text = f"{self.error.message} {self.change}".replace("{", "{{").replace("}", "}}")
        return {
            "ruleId": self.error.rule,
            "level": "note" if self.is_written else "warning",
            "message": {"text": text},
            "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
        }


def locate(
    name: str, source: str, errors: Sequence[Finding], is_written: bool
) -> Iterator[Located]:
    lines, line, text = Lines(source if errors else ""), -1, ""
    for error in errors:
        first, last = lines.index(error.start), lines.index(error.end)
        line, text = first, text if first == line else lines.text(first)
        start, end = (
            (first + 1, 1 + error.start - lines.start(first)),
            (last + 1, 1 + error.end - lines.start(last)),
        )
        yield Located(name, *start, end, text, error, is_written and error.applied)


def sarif_log(found: Sequence[Located]) -> dict[str, Any]:
    from importlib.metadata import version

    rules = [{"id": rule.id, "shortDescription": {"text": rule.message}} for rule in list_rules()]
    run = {
        "tool": {"driver": {"name": "lafz", "version": version("lafz"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [one.as_sarif() for one in found],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _relative(name: str) -> str:
    return Path(os.path.relpath(name)).as_posix()
