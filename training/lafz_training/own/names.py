"""Check what a user calls a model, before any time goes on training it."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from lafz.bundles.bundle import SHIPPED
from lafz.bundles.manifest import LanguageTag, Name
from lafz.errors import LafzError


def check_name(option: str, value: str) -> str:
    if not _fits(Name, value):
        raise LafzError(f"{option} may hold only Latin letters, digits and . _ -, not {value!r}.")
    return value


def check_language(tag: str) -> str:
    if not _fits(LanguageTag, tag):
        raise LafzError(f"--language takes a tag such as gu or bn-Latn, not {tag!r}.")
    return tag


def destination_of(name: str, out: Path) -> Path:
    if name in (folder.name for folder in SHIPPED.iterdir()):
        raise LafzError(f"A shipped model is called {name}; choose another --name.")
    return out / check_name("--name", name)


def _fits(kind: Any, value: str) -> bool:
    try:
        TypeAdapter(kind).validate_python(value)
    except ValidationError:
        return False
    return True
