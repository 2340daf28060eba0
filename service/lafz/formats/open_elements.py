"""Follow which HTML elements are open, and so whether the text within them is prose."""

from collections import Counter
from typing import NamedTuple

from lafz.formats.elements import BLOCKS, BREAKS, NOT_PROSE, VOID, Attributes, wants_checking
from lafz.formats.placeholders import THING
from lafz.formats.prose import Context

# An end tag may be left out. Then each of these start tags ends the elements beside it.
_IMPLIED_ENDS = {
    **dict.fromkeys(BLOCKS, ("p",)),
    "li": ("p", "li"),
    **dict.fromkeys(("dd", "dt"), ("p", "dd", "dt")),
    **dict.fromkeys(("td", "th"), ("p", "td", "th")),
    "tr": ("p", "td", "th", "tr"),
    "option": ("option",),
}
_MAX_LANGUAGES = 4  # of the elements around a text


class _Element(NamedTuple):
    tag: str
    is_code: bool
    wants_checking: bool
    context: Context


class OpenElements:
    def __init__(self) -> None:
        self._stack = [_Element("", is_code=False, wants_checking=True, context=Context())]
        self._counts = Counter[str]()

    def __len__(self) -> int:
        return len(self._stack)

    @property
    def is_prose(self) -> bool:
        return self._stack[-1].wants_checking and not self._stack[-1].is_code

    @property
    def context(self) -> Context:
        return self._stack[-1].context

    def open(self, tag: str, attributes: Attributes) -> str:
        """Gives how the start tag reads."""
        while self._stack[-1].tag in _IMPLIED_ENDS.get(tag, ()):
            self.close_down_to(len(self) - 1)
        if tag not in VOID:
            self._stack.append(_within(self._stack[-1], tag, attributes))
            self._counts[tag] += 1
        return self._reading(tag)

    def close(self, tag: str) -> str:
        """Gives how the end tag reads. One that matches no open element closes nothing."""
        reading, count = self._reading(tag), self._counts[tag]
        while count and self._counts[tag] == count:
            self.close_down_to(len(self) - 1)
        return reading

    def close_down_to(self, depth: int) -> None:
        while len(self._stack) > depth:
            self._counts[self._stack.pop().tag] -= 1

    def _reading(self, tag: str) -> str:
        return "\n" if tag in BREAKS else "" if self.is_prose else THING


def _within(parent: _Element, tag: str, attributes: Attributes) -> _Element:
    context, wanted = parent.context, wants_checking(attributes)
    if language := attributes.get("xml:lang") or attributes.get("lang"):
        languages = dict.fromkeys((language, *context.languages))
        context = context._replace(languages=tuple(languages)[:_MAX_LANGUAGES])
    if wanted is False and tag in ("html", "body"):
        # On a whole page this is meant for browsers, so its errors are still reported.
        context, wanted = context._replace(may_change=False), True
    is_code = parent.is_code or tag in NOT_PROSE
    return _Element(tag, is_code, parent.wants_checking if wanted is None else wanted, context)
