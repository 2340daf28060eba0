"""A project's settings for `lafz spellcheck` and `lafz lsp`."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from lafz.errors import FileError, describe_faults
from lafz.files.output import replacing
from lafz.files.tables import BOM, not_utf8
from lafz.files.text_files import read_text

_OWN_FILE, _SHARED_FILE = "lafz.toml", "pyproject.toml"


class ProjectSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=lambda name: name.replace("_", "-"))

    language: str | None = None
    words: list[str] = []
    word_files: list[Path] = []  # relative to the folder of the settings file
    exclude: list[str] = []  # as in .gitignore
    disabled_rules: list[str] = []  # ids or kinds

    @field_validator("exclude")
    @classmethod
    def _are_patterns(cls, patterns: list[str]) -> list[str]:
        _matcher(patterns)
        return patterns


@dataclass(frozen=True)
class Project:
    root: Path
    settings: ProjectSettings
    file: Path | None = None  # that holds the settings

    def excludes(self, path: Path) -> bool:
        if not (self.settings.exclude and (whole := path.resolve()).is_relative_to(self.root)):
            return False
        return self._is_excluded(whole.relative_to(self.root).as_posix() + "/" * whole.is_dir())

    @cached_property
    def _is_excluded(self) -> Callable[[str], bool]:
        return _matcher(self.settings.exclude)


def _matcher(patterns: list[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # a command starts sooner without it

    return GitIgnoreSpec.from_lines(patterns).match_file


def find_project(start: Path) -> Project:
    """Find the nearest folder, from `start` upwards, that has settings."""
    start = start.resolve()
    for folder in (start, *start.parents):
        for name in (_OWN_FILE, _SHARED_FILE):
            if (path := folder / name).is_file() and (settings := _read_settings(path)):
                return Project(folder, settings, path)
    return Project(start, ProjectSettings())


def add_setting(project: Project, name: str, value: str) -> None:
    """Add a value to one of the settings' lists. The rest of the file stays as it is written."""
    import tomlkit  # a command starts sooner without it

    path = project.file or project.root / _OWN_FILE
    with replacing(path, path) as sink:
        source = read_text(path) if path.exists() else ""
        document: Any = tomlkit.parse(source.removeprefix(BOM))
        values = (document["tool"]["lafz"] if "tool" in document else document).setdefault(name, [])
        if value not in values:
            values.append(value)
        sink.write((BOM * source.startswith(BOM) + tomlkit.dumps(document)).encode())


def _read_settings(path: Path) -> ProjectSettings | None:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        if path.name == _SHARED_FILE and "lafz" not in table.get("tool", {}):
            return None
        return ProjectSettings.model_validate(table["tool"]["lafz"] if "tool" in table else table)
    except UnicodeError:
        raise not_utf8(path) from None
    except tomllib.TOMLDecodeError as error:
        raise FileError(f"{path} is not valid TOML: {error}.") from None
    except (KeyError, TypeError):
        raise FileError(f"{path}: its settings belong at the top, or in [tool.lafz].") from None
    except ValidationError as error:
        raise FileError(f"{path}: {describe_faults(error.errors())}.") from None
