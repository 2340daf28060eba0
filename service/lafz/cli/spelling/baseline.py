"""The findings that a project already had, so that only new ones fail a check."""

import json
import os
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from lafz.cli.spelling.located import Located
from lafz.errors import FileError
from lafz.files.output import replacing
from lafz.files.tables import BOM
from lafz.files.text_files import STANDARD_INPUT, read_text


class _Entry(NamedTuple):
    """It has no line number, so it survives when lines move."""

    rule: str
    word: str
    line: str  # a checksum of the line's text


class _Stored(BaseModel):
    lafz_baseline: Literal[1] = 1
    files: dict[str, list[_Entry]]


class Baseline:
    def __init__(self, path: Path, update: bool) -> None:
        """A baseline that does not exist yet is recorded by this run."""
        self.path, self.is_recording, self.known = path, update or not path.exists(), 0
        try:
            content = read_text(path).removeprefix(BOM) if path.exists() else '{"files": {}}'
            self._files = _Stored.model_validate_json(content).files
        except ValidationError:
            raise FileError(f"{path} is no baseline that Lafz wrote; name another file.") from None

    def new_findings(self, file: Path, found: Sequence[Located]) -> list[Located]:
        """A finding is old if its line is unchanged. If not, one of the same word may stand in."""
        name, left = self._name_of(file), [one for one in found if not one.is_written]
        checksums = {
            one.line: f"{zlib.crc32(one.line_text.strip().encode()):08x}"
            for one in {o.line: o for o in left}.values()
        }
        entries = [_Entry(one.error.rule, one.error.word, checksums[one.line]) for one in left]
        if self.is_recording:
            self._files[name] = entries
        old = Counter(self._files.get(name, ()))
        by_word = Counter(entry[:2] for entry in (old - Counter(entries)).elements())
        new = []
        for one, entry in zip(left, entries, strict=True):
            if old[entry]:
                old[entry] -= 1
            elif by_word[entry[:2]]:
                by_word[entry[:2]] -= 1
            else:
                new.append(one)
        self.known += len(left) - len(new)
        return sorted(
            [*new, *(one for one in found if one.is_written)], key=lambda one: one.error.start
        )

    def save(self) -> None:
        """Write one finding a line, so that a change is easy to review."""

        def listed(entries: list[_Entry]) -> str:
            return ",\n".join(
                f"    {json.dumps(one, ensure_ascii=False)}" for one in sorted(entries)
            )

        files = ",\n".join(
            f"  {json.dumps(name, ensure_ascii=False)}: [\n{listed(entries)}\n  ]"
            for name, entries in sorted(self._files.items())
            if entries and (name == "-" or (self.path.parent / name).exists())
        )
        with replacing(self.path) as file:
            file.write(
                f'{{"lafz_baseline": 1, "files": {{\n{files}\n}}}}\n'.encode(errors="replace")
            )

    def _name_of(self, file: Path) -> str:
        if file == STANDARD_INPUT:
            return "-"
        return Path(os.path.relpath(file.resolve(), self.path.resolve().parent)).as_posix()
