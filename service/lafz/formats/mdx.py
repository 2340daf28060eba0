"""MDX: Markdown, less its imports, exports, expressions and JSX tags."""

import re
from collections.abc import Iterator

from lafz.formats import markdown
from lafz.formats.elements import NOT_PROSE
from lafz.formats.placeholders import THING
from lafz.formats.prose import Span

_GAP = "\u200b"  # it parts words, and Markdown does not take it for indentation
_CODE_ELEMENTS = {*NOT_PROSE, "codeblock", "inlinecode"}
_START = re.compile(
    r"""(?<![^\r\n]) (?P<indent>[ \t]*+) (?P<fence>`{3,}+(?![^\r\n]{0,200}`)|~{3,}+)
    | (?<![^\r\n]) (?P<module>import|export)\s
    | (?<![^\r\n]) (?P<deep>[ ]{4,}+|[ ]*+\t[ \t]*+)(?=\S)
    | \\.
    | (?P<ticks>`++) (?: [^`\r\n]{0,2000}+ (?:`++[^`\r\n]{0,200}+){0,8}? (?P=ticks) )?
    | (?P<expression> \{ )
    | < (?P<closes>/?) (?P<tag> [A-Za-z][\w.-]*+(?![:@]) | (?=>) )""",
    re.VERBOSE,
)
_IN_CODE = re.compile(
    r""""(?:[^"\\\r\n]|\\.){0,2000}+" | '(?:[^'\\\r\n]|\\.){0,2000}+' | `[^`]*+`?
    | /\*(?:.*?\*/|.*) | [{}>] | (?P<blank>(?:\r\n|\r(?!\n)|\n)[ \t]*+[\r\n])""",
    re.VERBOSE | re.DOTALL,
)
_VISIBLE = re.compile(r"[^\r\n]")


def read(source: str) -> Iterator[Span]:
    """The code is hidden in a copy of the same length, which is then read as Markdown."""
    pieces, done = list[str](), 0
    for start, end, filler in _code(source):
        pieces += source[done:start], _VISIBLE.sub(filler, source[start:end])
        done = end
    return markdown.read("".join([*pieces, source[done:]]))


def _code(source: str) -> Iterator[tuple[int, int, str]]:
    position = markdown.after_front_matter(source)
    while found := _START.search(source, position):
        start, position = found.span()
        if fence := found["fence"]:
            closing = re.compile(rf"[\r\n][ \t]*+{fence}{fence[0]}*+[ \t]*+(?![^\r\n])|\Z")
            position = next(closing.finditer(source, position)).end()
            if found["indent"]:  # in MDX a fence may have any indentation
                yield start, position, _GAP
        elif found["deep"]:
            yield start, position, _GAP
        elif found["module"]:
            yield start, (position := _end_of_code(source, position, "blank")), _GAP
        elif found["expression"]:
            yield start, (position := _end_of_code(source, start, "}")), THING
        elif found["tag"] is not None:
            position = _end_of_code(source, position, ">")
            is_code = found["tag"].lower() in _CODE_ELEMENTS and not found["closes"]
            if is_code and source[position - 2] != "/":
                closing_tag = source.find(f"</{found['tag']}", position)
                position = closing_tag if closing_tag >= 0 else len(source)
            yield start, position, _GAP


def _end_of_code(source: str, position: int, last: str) -> int:
    """Return the position after the first `last` that is in no braces, string or comment."""
    depth = 0
    for token in _IN_CODE.finditer(source, position):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0 and last in (token[0], token.lastgroup):
            return token.end()
    return len(source)
