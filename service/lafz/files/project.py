"""A project's settings for `lafz spellcheck`, and the files that they let it check."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec
from pydantic import BaseModel, ConfigDict, ValidationError

from lafz.errors import FileError, describe_faults
from lafz.files.tables import not_utf8
from lafz.formats import format_of

_OWN_FILE, _SHARED_FILE = "lafz.toml", "pyproject.toml"


class ProjectSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=lambda name: name.replace("_", "-"))

    language: str | None = None
    words: list[str] = []
    word_files: list[Path] = []  # from the settings' own folder
    exclude: list[str] = []  # as in .gitignore


@dataclass(frozen=True)
class Project:
    root: Path
    settings: ProjectSettings

    def excludes(self, path: Path) -> bool:
        return _matches(self.root, GitIgnoreSpec.from_lines(self.settings.exclude), path)

    def documents_in(self, folder: Path) -> Iterator[Path]:
        """In order, less hidden files and those that the settings or a .gitignore exclude."""
        own = self.root, GitIgnoreSpec.from_lines(self.settings.exclude)
        above = (parent for parent in folder.resolve().parents if parent.is_relative_to(self.root))
        return _walk(folder, [own, *((parent, _ignored(parent)) for parent in above)])


def find_project(start: Path) -> Project:
    """The nearest folder, from `start` upwards, that has settings."""
    start = start.resolve()
    for folder in (start, *start.parents):
        for name in (_OWN_FILE, _SHARED_FILE):
            if (path := folder / name).is_file() and (settings := _read_settings(path)):
                return Project(folder, settings)
    return Project(start, ProjectSettings())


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


def _walk(folder: Path, rules: list[tuple[Path, GitIgnoreSpec]]) -> Iterator[Path]:
    rules = [*rules, (folder.resolve(), _ignored(folder))]
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.is_symlink():
            continue
        if any(_matches(root, spec, path) for root, spec in rules):
            continue
        if path.is_dir():
            yield from _walk(path, rules)
        elif path.is_file() and format_of(path):
            yield path


def _ignored(folder: Path) -> GitIgnoreSpec:
    path = folder / ".gitignore"
    lines = os.fsdecode(path.read_bytes()).splitlines() if path.is_file() else []
    return GitIgnoreSpec.from_lines(lines)


def _matches(root: Path, spec: GitIgnoreSpec, path: Path) -> bool:
    if not (whole := path.resolve()).is_relative_to(root):
        return False
    return spec.match_file(whole.relative_to(root).as_posix() + "/" * whole.is_dir())
