"""YAML: the scalars that are values."""

import re
from collections.abc import Iterator

from lafz.errors import malformed_document
from lafz.formats.escapes import context_of, read_escaped
from lafz.formats.prose import Span, Tags, as_it_is, in_context, line_break

# Rails puts all of a file under the key of its language.
_LANGUAGE = re.compile(r"""^["']?([a-z]{2}(?:[-_][A-Za-z]{2,4})?)["']?:[ \t]*+\r?$""", re.MULTILINE)
_HEADER = re.compile(r"[^\r\n]*+")  # of a block; it may have a comment
_MAX_DEPTH = 64  # of brackets; the scanner's time grows with the square of it


def read(source: str) -> Iterator[Span]:
    import yaml  # a command starts sooner without it

    languages: Tags = tuple(found) if len(found := _LANGUAGE.findall(source)) == 1 else ()
    is_key = is_tagged = False
    depth = 0
    try:
        for token in yaml.scan(source, yaml.SafeLoader):
            kind = token.id  # type: ignore[attr-defined]  # every subclass of Token has it
            depth += (kind in ("[", "{")) - (kind in ("]", "}"))
            if depth > _MAX_DEPTH:
                raise malformed_document("YAML", "it is nested too deeply")
            if isinstance(token, yaml.ScalarToken) and not (is_key or is_tagged):
                yield from _scalar(
                    source, token.start_mark.index, token.end_mark.index, token.style, languages
                )
            is_key = kind == "?" or (is_key and kind != ":")
            is_tagged = kind == "<tag>" or (is_tagged and kind == "<anchor>")
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"line {mark.line + 1} cannot be parsed" if mark else "it has a bad character"
        raise malformed_document("YAML", cause) from None


def _scalar(
    source: str, start: int, end: int, style: str | None, languages: Tags
) -> Iterator[Span]:
    if style in ("|", ">"):
        start = next(_HEADER.finditer(source, start, end)).end()
    elif style:
        start, end = start + 1, end - 1
    if style == '"':
        yield from read_escaped(source, start, end, languages)
    elif not source.startswith(":", start):  # a symbol of Ruby
        yield from in_context(
            iter([as_it_is(source, start, end)]), context_of(source, start, end, languages)
        )
    yield line_break(end)
