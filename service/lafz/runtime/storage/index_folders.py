"""The folders in which indexes lie on disk: write one, check it, and remove old ones."""

import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from xxhash import xxh3_128

from lafz.bundles.bundle import Bundle
from lafz.bundles.word_list import Arrays
from lafz.common.atomic import replacing_path

_CHECKSUM = "checksum"
_BLOCK_BYTES = 2**18
_VERSIONS_KEPT = 2  # for each model, so that an old and a new release can run side by side


def folder_for(bundle: Bundle, cache_dir: Path) -> Path:
    """An index depends on its bundle, and on the code that built it."""
    version = f"{bundle.digest[:16]}-{_code_digest()[:16]}"
    return cache_dir / "indexes" / bundle.manifest.name / version


def store(folder: Path, arrays: Arrays) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing_path(folder) as draft:
        draft.mkdir()
        for name, values in arrays.items():
            np.save(draft / f"{name}.npy", values, allow_pickle=False)
        (draft / _CHECKSUM).write_bytes(_checksum(draft))
    versions = sorted(folder.parents[1].iterdir(), key=lambda path: path.stat().st_mtime)
    for old in versions[:-_VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def is_whole(folder: Path) -> bool:
    """Return False if the index is absent, or if any byte of it has changed."""
    with suppress(OSError):
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    return False


def _checksum(folder: Path) -> bytes:
    # XXH3 is several times as fast as SHA-256, which matters at the start of every command.
    checksum, block = xxh3_128(), memoryview(bytearray(_BLOCK_BYTES))
    for path in sorted(folder.iterdir()):
        if path.name != _CHECKSUM:
            checksum.update(f"{path.name} {path.stat().st_size}\n".encode())
            with path.open("rb", buffering=0) as file:
                while size := file.readinto(block):
                    checksum.update(block[:size])
    return checksum.digest()


@cache
def _code_digest() -> str:
    digest = xxh3_128()
    for folder, _, names in sorted(os.walk(Path(__file__).parents[2])):
        for name in sorted(names):
            if name.endswith((".py", ".c", ".h")):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()
