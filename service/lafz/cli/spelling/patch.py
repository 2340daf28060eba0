"""Write a file's changes as a patch that `git apply` and `patch -p1` take."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lafz.files.text_files import STANDARD_INPUT, name_of

_CONTEXT_LINES = 3
_LINE = re.compile(r".*\n|.+")  # as for those programs, only a line feed ends a line
_NEEDS_QUOTES = re.compile(r'[\x00-\x1f"\\\x7f]| $')


def patch_of(path: Path, old: str, new: str) -> Iterator[str]:
    """A correction never adds or removes a line, so lines pair up and no search is needed."""
    if old == new:
        return
    before, after = _LINE.findall(old), _LINE.findall(new)
    changed = [i for i, pair in enumerate(zip(before, after, strict=True)) if pair[0] != pair[1]]
    yield from (f"--- {_header('a', path)}\n", f"+++ {_header('b', path)}\n")
    for first, end in _hunks(changed, len(before)):
        yield f"@@ -{first + 1},{end - first} +{first + 1},{end - first} @@\n"
        for was, now in zip(before[first:end], after[first:end], strict=True):
            for line in [f" {was}"] if was == now else [f"-{was}", f"+{now}"]:
                yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _hunks(changed: list[int], line_count: int) -> list[tuple[int, int]]:
    hunks: list[tuple[int, int]] = []
    for index in changed:
        first, end = max(index - _CONTEXT_LINES, 0), min(index + _CONTEXT_LINES + 1, line_count)
        hunks.append((hunks.pop()[0] if hunks and first <= hunks[-1][1] else first, end))
    return hunks


def _header(side: str, path: Path) -> str:
    """The file's path from the current folder. Neither program follows a link."""
    relative = name_of(path) if path == STANDARD_INPUT else os.path.relpath(path.resolve())
    name = f"{side}/{Path(relative).as_posix()}"
    if _NEEDS_QUOTES.search(name):
        return '"{}"'.format(_NEEDS_QUOTES.sub(lambda found: f"\\{ord(found[0]):03o}", name))
    return f"{name}\t" if " " in name else name  # the tab shows where such a name ends
