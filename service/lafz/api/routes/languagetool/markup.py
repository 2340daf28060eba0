"""A text with markup, what the checker reads of it, and the way from one to the other."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Self

import regex
from pydantic import BaseModel, Field, ValidationError, model_validator

from lafz.errors import RequestError, describe_faults

# The browser add-on sends a zero-width non-joiner as U+FEFF.
_FOR_A_JOINER = regex.compile(r"(?<=[\p{L}\p{M}])\ufeff")


class _Part(BaseModel):
    text: str | None = None
    markup: str | None = None
    interpret_as: str | None = Field(None, alias="interpretAs")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if (self.text is None) == (self.markup is None):
            raise ValueError("needs either text or markup")
        if self.text is not None and self.interpret_as is not None:
            raise ValueError("interpretAs goes with markup, not with text")
        return self


class _Data(BaseModel):
    text: str | None = None
    annotation: list[_Part] | None = Field(None, fail_fast=True)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if (self.text is None) == (self.annotation is None):
            raise ValueError("needs either text or annotation")
        return self


class Document:
    def __init__(self, parts: Sequence[_Part]) -> None:
        written = [part.text or part.markup or "" for part in parts]
        read = [part.text or part.interpret_as or "" for part in parts]
        self.source, self.plain = "".join(written), _FOR_A_JOINER.sub("\u200c", "".join(read))
        self._is_text = [part.markup is None for part in parts]
        self._source_starts = [0, *accumulate(map(len, written))]
        self._plain_starts = [0, *accumulate(map(len, read))]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls([_Part.model_construct(text=text)])

    @classmethod
    def read(cls, data: str) -> Self:
        try:
            parsed = _Data.model_validate_json(data)
        except ValidationError as error:
            faults = describe_faults(error.errors())
            raise RequestError("invalid_value", f"'data' cannot be read: {faults}.") from None
        return cls(parsed.annotation) if parsed.annotation else cls.of(parsed.text or "")

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Map a non-empty span of `plain` to the source. A piece of markup is never cut."""
        first, last = self._parts(start, end)
        plain, source = self._plain_starts, self._source_starts
        return (
            source[first] + (start - plain[first] if self._is_text[first] else 0),
            source[last] + end - plain[last] if self._is_text[last] else source[last + 1],
        )

    def has_text(self, start: int, end: int) -> bool:
        """Whether the span holds real text.

        A writer cannot correct a word that stands for markup.
        """
        first, last = self._parts(start, end)
        return any(self._is_text[first : last + 1])

    def _parts(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self._plain_starts, start) - 1, bisect_left(self._plain_starts, end) - 1
