"""Markdown: the text of paragraphs, headings, lists, tables and links' labels.

The parser gives the lines of a block but no place within it, so its inline rules are watched.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from lafz.errors import RequestError
from lafz.formats import html
from lafz.formats.prose import THING, Span, as_it_is, line_break

_Rule = Callable[[StateInline, bool], bool]

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(r"\ufeff?(?:(---|\+\+\+)\r?\n.*?^\1\r?$)?", re.DOTALL | re.MULTILINE)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|var)\b", re.IGNORECASE)
# How each rule's match reads. What no rule takes is punctuation, and stays as it is.
_READINGS = {"backticks": THING, "autolink": THING, "image": THING, "entity": "\n", "escape": "\n"}
_READINGS |= {"emphasis": "", "strikethrough": "", "html_inline": ""}


def read(source: str) -> Iterator[Span]:
    front_matter = _FRONT_MATTER.match(source)
    body = front_matter.end() if front_matter else 0
    starts = [body, *(end.end() for end in _LINE_END.finditer(source, body)), len(source)]
    shared: dict[str, Any] = {}
    at = body
    for block in _BLOCKS.parse(source[body:], shared):
        # Within a quotation, the ">" of each line would read as the end of a tag.
        if block.type == "html_block" and block.map and not block.level:
            yield from _html(source, starts[block.map[0]], starts[block.map[1]])
        if block.type != "inline" or not block.map:
            continue
        at, end, content = max(at, starts[block.map[0]]), starts[block.map[1]], block.content
        readings: list[str | None] = [None] * len(content)  # None is for prose
        _INLINE.inline.parse(content, _INLINE, shared | {"watched": (content, readings)}, [])
        for line in re.finditer(r"\S(?:[^\n|]*[^\s|])?", content):
            if (found := source.find(line[0], at, end)) >= 0:
                yield from _spans(source, found, readings[line.start() : line.end()])
                at = found + len(line[0])
                yield Span(at, at, " ")
        yield line_break(at)


def _html(source: str, start: int, end: int) -> Iterator[Span]:
    with suppress(RequestError):  # any text is Markdown
        for span in html.read(source[start:end]):
            yield span._replace(start=start + span.start, end=start + span.end)
    yield line_break(end)


def _spans(source: str, offset: int, readings: list[str | None]) -> Iterator[Span]:
    start = 0
    for at in range(1, len(readings) + 1):
        if at == len(readings) or readings[at] != readings[start]:
            span, reading = (offset + start, offset + at), readings[start]
            yield as_it_is(source, *span) if reading is None else Span(*span, reading)
            start = at


def _watching(name: str, rule: _Rule) -> _Rule:
    def watched(state: StateInline, silent: bool) -> bool:
        start, (content, readings) = state.pos, state.env["watched"]
        is_match = rule(state, silent)
        if is_match and not silent and state.src is content:
            for first, end, reading in _markup(name, state, start):
                readings[first:end] = [reading] * (end - first)
        return is_match

    return watched


def _markup(name: str, state: StateInline, start: int) -> Iterator[tuple[int, int, str]]:
    """The stretches of a rule's match that are not prose."""
    end = state.pos
    if name == "link":
        label_end = state.md.helpers.parseLinkLabel(state, start, True)
        # With nothing after it, the label is also the name of the link's definition.
        is_a_name = state.src[label_end:end] in ("]", "][]")
        yield from (
            [(start, end, THING)] if is_a_name else [(start, start + 1, ""), (label_end, end, "")]
        )
    elif name == "html_inline" and (tag := _CODE_TAG.match(state.src, start)):
        if not tag[1]:
            state.env["code_from"] = start
        yield state.env.pop("code_from", start) if tag[1] else start, end, THING
    else:
        yield start, end, _READINGS[name]


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


_BLOCKS, _INLINE = _parser().disable("inline"), _parser()
_ruler = _INLINE.inline.ruler
for _name, _rule in zip(_ruler.get_active_rules(), _ruler.getRules(""), strict=True):
    if _name in _READINGS or _name == "link":
        _ruler.at(_name, _watching(_name, _rule))
