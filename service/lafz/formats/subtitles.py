"""SRT and WebVTT: the text of each cue."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from lafz.formats.elements import BREAKS
from lafz.formats.prose import Context, Span, Tags, in_context, line_break, unescaped

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|$)")
_TIMES = re.compile(r"[ \t\d:.,\ufeff]++-->")
_OTHER_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION)\b")
_LANGUAGE = re.compile(r"Language:[ \t]*+([\w-]++)")
# Styles and speakers, positions, and the line breaks of subtitles that were converted from ASS.
_MARKUP = re.compile(r"</?(?P<tag>[A-Za-z]*+)[^<>]*+>|\{\\[^{}]*+\}|(?P<gap>\\[Nh])")


def read_srt(source: str) -> Iterator[Span]:
    """Players show all the lines up to the next cue, also those after an empty one."""
    return _read(source, is_vtt=False)


def read_vtt(source: str) -> Iterator[Span]:
    """An empty line ends a cue, and a line of spaces does not."""
    return _read(source, is_vtt=True)


def _read(source: str, is_vtt: bool) -> Iterator[Span]:
    is_in_cue = follows_a_gap = has_text = False
    languages: Tags = ()
    for line, after in pairwise(chain(_LINE.finditer(source), [None])):
        assert line
        text = line[1]
        names_a_cue = after and _TIMES.match(after[1]) and (follows_a_gap or text.strip().isdigit())
        if _TIMES.match(text):
            is_in_cue, has_text = True, False
            yield line_break(line.start())
        elif is_vtt and (not text or (follows_a_gap and _OTHER_BLOCK.match(text))):
            is_in_cue = False
        elif is_in_cue and not names_a_cue:
            spans = unescaped(source, *line.span(1), _MARKUP, _read_markup)
            yield from in_context(spans, Context(languages))
            yield line_break(line.end(1))
            has_text = has_text or bool(text.strip())
        elif is_vtt and (declared := _LANGUAGE.match(text)):
            languages = (declared[1],)
        # A cue's first line may be a space, and then the next is its text.
        follows_a_gap = not text.strip() and (has_text or not text)


def _read_markup(found: re.Match[str]) -> Span:
    is_break = found["gap"] or (found["tag"] or "").lower() in BREAKS
    return Span(*found.span(), "\n" if is_break else "")
