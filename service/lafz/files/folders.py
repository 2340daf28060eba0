"""List a folder's files as git sees them."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path

import rignore


class Omission(StrEnum):
    """Why a file or a whole folder is left out."""

    HIDDEN = "hidden"
    LINK = "a link or a special file"
    IGNORED = "ignored by git"
    EXCLUDED = "excluded by the settings"
    UNREADABLE = "not readable"


def files_in(
    folder: Path, project_root: Path, is_excluded: Callable[[Path], bool]
) -> Iterator[tuple[Path, Omission | None]]:
    """Each file in order, with the reason if it is left out. A folder that is left out is one."""
    seen_by_git = _seen_by_git(folder.resolve(), project_root)

    def omission(path: Path) -> Omission | None:
        if path.name.startswith("."):
            return Omission.HIDDEN
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            return Omission.LINK
        if path.resolve() not in seen_by_git:
            return Omission.IGNORED
        return Omission.EXCLUDED if is_excluded(path) else None

    waiting = sorted(folder.iterdir(), reverse=True)
    while waiting:
        path = waiting.pop()
        try:
            if not (reason := omission(path)) and path.is_dir():
                waiting += sorted(path.iterdir(), reverse=True)
                continue
        except PermissionError:
            reason = Omission.UNREADABLE
        yield path, reason


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def _seen_by_git(folder: Path, project_root: Path) -> set[Path]:
    """The walk starts at the top, since a rule there may ignore a folder above this one."""
    repository = repository_of(folder)
    top = repository or (project_root if folder.is_relative_to(project_root) else folder)

    def is_elsewhere(path: Path) -> bool:
        if path.is_relative_to(folder):
            return path != folder and path.name.startswith(".")
        return not folder.is_relative_to(path)

    walker = rignore.walk(
        top,
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=False,
        require_git=repository is not None,
        should_exclude_entry=is_elsewhere,
    )
    seen: set[Path] = set()
    while True:
        try:
            seen.update(walker)
        except OSError:  # a folder that cannot be read; the walk goes on after it
            continue
        return seen
