"""One reader for each kind of document: its source in, the spans of its prose out."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, cast

from lafz.common.slices import Steps, gather
from lafz.formats.prose import Prose, Span

Format = Literal[
    "text",
    "markdown",
    "html",
    "po",
    "json",
    "properties",
    "srt",
    "vtt",
    "android",
    "xliff",
    "yaml",
    "strings",
    "mdx",
]

# These are written for people. In the others, a program looks each string up.
ARTICLES = "text", "markdown", "mdx", "html"

# By name, so that a command imports only the readers that it needs.
_READERS: dict[Format, str] = {
    "text": "prose:whole",
    "markdown": "markdown:read",
    "html": "html:read",
    "po": "gettext:read",
    "json": "json:read",
    "properties": "properties:read",
    "srt": "subtitles:read_srt",
    "vtt": "subtitles:read_vtt",
    "android": "android:read",
    "xliff": "xliff:read",
    "yaml": "yaml:read",
    "strings": "apple:read",
    "mdx": "mdx:read",
}
_EXTENSIONS: dict[Format, str] = {
    "text": ".txt",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "po": ".po",
    "json": ".json .arb",
    "properties": ".properties",
    "srt": ".srt",
    "vtt": ".vtt",
    "xliff": ".xlf .xliff",
    "yaml": ".yaml .yml",
    "strings": ".strings",
    "mdx": ".mdx",
}


def read_prose(source: str, kind: Format) -> Steps[Prose]:
    spans = yield from gather(_reader(kind)(source))
    return Prose(source, spans)


@cache
def _reader(kind: Format) -> Callable[[str], Iterator[Span]]:
    return cast(Callable[[str], Iterator[Span]], resolve_name(f"{__name__}.{_READERS[kind]}"))


def format_of(path: Path) -> Format | None:
    suffix = path.suffix.lower()
    if suffix == ".xml" and (
        "strings" in path.stem.lower() or path.resolve().parent.name.startswith("values")
    ):
        return "android"
    return next((kind for kind, known in _EXTENSIONS.items() if suffix in known.split()), None)
