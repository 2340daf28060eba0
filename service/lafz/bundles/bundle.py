"""Find model folders, and check each against its manifest."""

import hashlib
import io
import json
import lzma
import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeVar
from zipfile import BadZipFile

from pydantic import ValidationError

from lafz.bundles.exported import PARTS, exported_files, exported_manifest, unusable
from lafz.bundles.manifest import FORMAT_VERSION, MANIFEST, Config, Manifest
from lafz.bundles.migrations import migrate
from lafz.bundles.stand_ins import StandIns
from lafz.errors import BundleError, describe_faults
from lafz.text.normal_form import newest_version
from lafz.text.tokeniser import Tokeniser, tokeniser_for

AnyConfig = TypeVar("AnyConfig", bound=Config)

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the models inside the package; a checkout keeps them at its root.
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"


@dataclass(frozen=True)
class Bundle:
    """A model's folder. An older format has been migrated, so it always looks like today's."""

    folder: Path
    manifest: Manifest
    digest: str  # of the stored manifest, which holds the digest of every other file
    stand_ins: StandIns = field(compare=False)
    verified: set[str] = field(default_factory=set, compare=False)  # its files

    @property
    def tokeniser(self) -> Tokeniser:
        return tokeniser_for(self.manifest.language, self.manifest.normal_form)

    def config(self, kind: type[AnyConfig]) -> AnyConfig:
        if not kind.is_in(self.manifest):
            raise damaged(self.folder, f"its manifest does not list the component {kind.key}")
        try:
            return kind.model_validate(self.manifest.components[kind.key])
        except ValidationError as error:
            faults = describe_faults(error.errors())
            raise damaged(self.folder, f"its {kind.key} is invalid ({faults})") from error

    def path(self, name: str) -> Path:
        if name not in self.manifest.files:
            raise damaged(self.folder, f"its manifest does not list {name}")
        return self.folder / name

    def read(self, name: str) -> bytes:
        """Return a file's content, checked against its SHA-256 in the manifest.

        Nothing maps a bundle's file or keeps it open, since a user may copy another over it.
        """
        if (made := self.stand_ins.files.get(name)) is not None:
            return made
        with self.reading(name):
            content = self.path(name).read_bytes()
        _check_digest(self, name, hashlib.sha256(content).hexdigest())
        return content

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """Give a file's content to a parser. If that refuses it, the bundle is damaged."""
        with self.reading(name):
            yield io.BytesIO(self.read(name))

    def text(self, name: str) -> str:
        with self.open(name) as file:
            return lzma.decompress(file.read()).decode()

    def json(self, name: str) -> Any:
        with self.reading(name):
            return _finite_json(self.text(name))

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Report a failure to read or to parse a file as damage to the bundle."""
        try:
            yield
        except OSError as error:
            raise damaged(self.folder, f"{name} cannot be read ({error.strerror})") from error
        except (ValueError, KeyError, TypeError, EOFError, BadZipFile, lzma.LZMAError) as error:
            raise damaged(self.folder, f"{name} is invalid ({error})") from error

    def with_tasks(self, names: Collection[str]) -> Self:
        tasks = {name: task for name, task in self.manifest.tasks.items() if name in names}
        return replace(self, manifest=self.manifest.model_copy(update={"tasks": tasks}))


def find_bundles(folders: Iterable[Path]) -> list[Path]:
    """List the bundles in `folders`, once each. A folder may be a bundle, or hold several."""
    found: dict[Path, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise BundleError(f"The model folder {folder} does not exist.")
        children = sorted(folder.glob("[!.]*/"))
        bundles = [folder] if _is_bundle(folder) else list(filter(_may_be_a_model, children))
        bundles = bundles or [folder] * _may_be_a_model(folder)
        if not bundles:
            raise BundleError(f"{folder} holds no model: no {MANIFEST} is in it or just below it.")
        for bundle in bundles:
            found.setdefault(bundle.resolve(), bundle)
    return list(found.values())


def read_bundle(folder: Path) -> Bundle:
    """Read only the bundle's manifest. `verify` reads the other files."""
    if not folder.is_dir():
        raise BundleError(f"The model folder {folder} does not exist.")
    if not (folder / MANIFEST).exists() and any((folder / name).exists() for name in PARTS):
        return _read_exported(folder)
    try:
        content = (folder / MANIFEST).read_bytes()
        fields = _finite_json(content)
    except (OSError, ValueError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error})") from error
    # Before the schema, since a newer format need not fit it.
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if isinstance(version, int):
        _check_age(folder, "format", version, FORMAT_VERSION)
    try:
        stand_ins = migrate(fields)
        manifest = Manifest.model_validate(fields)
    except ValidationError as error:
        faults = describe_faults(error.errors())
        raise damaged(folder, f"{MANIFEST} is invalid ({faults})") from error
    except (
        KeyError,
        TypeError,
        AttributeError,
    ) as error:  # a migration reads fields that nothing has checked
        raise damaged(folder, f"{MANIFEST} is invalid ({error!r})") from error
    _check_age(folder, "normal form", manifest.normal_form, newest_version(manifest.language))
    return Bundle(folder, manifest, hashlib.sha256(content).hexdigest(), stand_ins)


def _read_exported(folder: Path) -> Bundle:
    try:
        files = {name: file_digest(folder / name) for name in exported_files(folder)}
    except OSError as error:
        raise unusable(folder, f"{error.filename} cannot be read ({error.strerror})") from error
    manifest = exported_manifest(folder, files)
    digest = hashlib.sha256(manifest.model_dump_json().encode()).hexdigest()
    return Bundle(folder, manifest, digest, StandIns(), verified=set(files))


def _check_age(folder: Path, what: str, version: int, newest: int) -> None:
    if version > newest:
        raise BundleError(
            f"The model in {folder} has {what} version {version}, which is newer than this Lafz "
            f"reads ({newest}). Upgrade Lafz."
        )


def verify(bundle: Bundle) -> None:
    """Check each file against its SHA-256 in the manifest. A file is checked only once."""
    for name in bundle.manifest.files:
        if name in bundle.verified:
            continue
        with bundle.reading(name):
            actual = file_digest(bundle.folder / name)
        _check_digest(bundle, name, actual)


def _check_digest(bundle: Bundle, name: str, actual: str) -> None:
    if actual != bundle.manifest.files[name]:
        raise damaged(bundle.folder, f"{name} does not match its SHA-256 in the manifest")
    bundle.verified.add(name)


def _finite_json(content: str | bytes) -> Any:
    def finite(written: str) -> float:
        if not math.isfinite(number := float(written)):
            raise ValueError(f"{written} is not a finite number")
        return number

    return json.loads(content, parse_float=finite, parse_constant=finite)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged(folder: Path, cause: str) -> BundleError:
    return BundleError(f"The model in {folder} is damaged: {cause}. Copy or export it again.")


def _is_bundle(folder: Path) -> bool:
    """Return whether a folder looks like a bundle.

    One with graphs and no manifest counts, so that it is refused and not ignored.
    """
    return (folder / MANIFEST).exists() or any(folder.glob("*.onnx"))


def _may_be_a_model(folder: Path) -> bool:
    """One that Hugging Face saved but did not export counts too, so that its owner is told why."""
    return _is_bundle(folder) or all((folder / name).exists() for name in PARTS[1:])
