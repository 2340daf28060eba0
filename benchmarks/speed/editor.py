"""The language server's work after one key, beside a check of the whole file."""

import time
from collections.abc import Iterator, Mapping
from statistics import median

from pygls.workspace import PositionCodec

from benchmarks.speed.serving import Row
from lafz.engine.engine import Engine
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.lsp.diagnostics import Diagnostics
from lafz.lsp.paragraphs import Paragraphs

_WORDS, _LINES_PER_PARAGRAPH, _KEYS = 5000, 3, 40


def after_one_key(engine: Engine, texts: Mapping[str, str]) -> Iterator[Row]:
    """Each key doubles a letter in another paragraph of a Markdown file."""
    yield ["Language", "Whole file, ms", "After a key, ms", "Share"]
    for language, text in texts.items():
        options = SpellcheckRequest(text="", language=language)
        words = text.split(" ")
        _seconds(
            Paragraphs(engine, options, "markdown", ()), Diagnostics(), " ".join(words[-_WORDS:])
        )
        lines = " ".join(words[:_WORDS]).split("\n")
        source = "\n\n".join(
            " ".join(lines[first : first + _LINES_PER_PARAGRAPH])
            for first in range(0, len(lines), _LINES_PER_PARAGRAPH)
        )
        paragraphs, shown = Paragraphs(engine, options, "markdown", ()), Diagnostics()
        whole, keys = _seconds(paragraphs, shown, source), []
        for position in range(0, len(source), len(source) // _KEYS):
            source = source[: position + 1] + source[position:]
            keys.append(_seconds(paragraphs, shown, source))
        key = median(keys)
        yield [language, f"{1000 * whole:.0f}", f"{1000 * key:.1f}", f"{key / whole:.1%}"]


def _seconds(paragraphs: Paragraphs, shown: Diagnostics, source: str) -> float:
    started = time.perf_counter()
    shown(source, paragraphs.check(source), PositionCodec())
    return time.perf_counter() - started
