"""Read a user's text file, or a list of words."""

import re
import sys
from pathlib import Path

from lafz.files.tables import BOM, not_utf8

STANDARD_INPUT = Path("-")

_TAG = re.compile(r"#[^\s#]+")


def name_of(path: Path) -> str:
    return "<stdin>" if path == STANDARD_INPUT else str(path)


def read_text(path: Path) -> str:
    try:
        text = (sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()).decode()
    except UnicodeError:
        raise not_utf8(name_of(path)) from None
    if "\0" in text:  # UTF-16 without a byte-order mark can pass for UTF-8
        raise not_utf8(name_of(path))
    return text


def read_words(path: Path, keeps_tags: bool = False) -> list[str]:
    """A line that starts with # is a comment. With `keeps_tags`, a lone #tag is an entry."""
    lines = (line.strip() for line in read_text(path).removeprefix(BOM).splitlines())
    return [line for line in lines if line[:1] not in "#" or (keeps_tags and _TAG.fullmatch(line))]
