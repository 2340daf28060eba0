"""The folders in which indexes lie on disk: write one, check it, and remove old ones."""

import hashlib
import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from lafz.bundles.bundle import Bundle
from lafz.common.atomic import replacing_path

_SIZES = "sizes.json"
_VERSIONS_KEPT = 2  # for each model, so that an old and a new release can run side by side


def folder_for(bundle: Bundle, cache_dir: Path) -> Path:
    """An index depends on its bundle, and on the code that built it."""
    version = f"{bundle.digest[:16]}-{_code_digest()[:16]}"
    return cache_dir / "indexes" / bundle.manifest.name / version


def store(folder: Path, write: Callable[[Path], None]) -> None:
    """Fill `folder` with what `write` puts into an empty one."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing_path(folder) as draft:
        draft.mkdir()
        write(draft)
        sizes = {path.name: path.stat().st_size for path in draft.iterdir()}
        (draft / _SIZES).write_text(json.dumps(sizes))
    versions = sorted(folder.parents[1].iterdir(), key=lambda path: path.stat().st_mtime)
    for old in versions[:-_VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def files_of(folder: Path) -> list[Path]:
    return [folder / name for name in _sizes(folder)]


def is_whole(folder: Path) -> bool:
    """False if it is absent, or if a file is lost or cut short."""
    with suppress(OSError, ValueError):
        return all((folder / name).stat().st_size == size for name, size in _sizes(folder).items())
    return False


def _sizes(folder: Path) -> dict[str, int]:
    return dict(json.loads((folder / _SIZES).read_bytes()))


@cache
def _code_digest() -> str:
    digest, package = hashlib.sha256(), Path(__file__).parents[2]
    for path in sorted(package.rglob("*.py")) + sorted(package.rglob("*.[ch]")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
