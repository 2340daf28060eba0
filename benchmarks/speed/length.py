"""How time and memory grow with a text's length, for every job and every format."""

import json
import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from html import escape

from benchmarks.speed.serving import Row
from lafz.engine.engine import Engine
from lafz.formats import Format
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.detection.schema import DetectLanguageRequest
from lafz.jobs.fill_mask.schema import FillMaskRequest
from lafz.jobs.moderation.schema import ModerateRequest
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.request import Request
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.jobs.transliteration.schema import TransliterateRequest

LONG = 100_000

_PARTS, _ROUNDS = 10, 3
_MEGABYTE = 10**6
_CUE = "00:00:01{0}000 --> 00:00:02{0}000\n{{text}}\n\n"
# For each format: its start, each line of text, and its end.
_DOCUMENTS: dict[Format, tuple[str, str, str]] = {
    "markdown": ("", "- {text}\n", ""),
    "mdx": ("", "{text}\n\n", ""),
    "html": ("", "<p>{markup}</p>\n", ""),
    "po": ("", 'msgid "{index}"\nmsgstr {quoted}\n\n', ""),
    "json": ("[", "{quoted},\n", '""]'),
    "properties": ("", "k{index}={text}\n", ""),
    "srt": ("", "{index}\n" + _CUE.format(","), ""),
    "vtt": ("WEBVTT\n\n", _CUE.format("."), ""),
    "android": ("<resources>", '<string name="k{index}">{markup}</string>\n', "</resources>"),
    "xliff": ("<xliff>", "<unit><target>{markup}</target></unit>\n", "</xliff>"),
    "yaml": ("", "k{index}: {quoted}\n", ""),
    "strings": ("", '"k{index}" = {quoted};\n', ""),
}

Ask = Callable[[Sequence[str]], Request]  # from some lines of text


def by_length(engine: Engine, texts: Mapping[str, str]) -> Iterator[Row]:
    """Compare a long text with its tenths, so that both sizes have the same words."""
    yield ["Job", "Seconds, long", "Time ratio", "Peak MB, long", "Memory ratio"]
    hindi, roman = (texts[tag][: LONG // 2].split("\n") for tag in ("hi", "ur-Latn"))
    jobs: dict[str, tuple[Ask, list[str]]] = {
        "`spellcheck`": (partial(_joined, SpellcheckRequest), hindi),
        "`predict-next`": (partial(_joined, PredictNextRequest), hindi),
        "`classify`": (partial(_joined, ClassifyRequest), hindi),
        "`moderate`": (partial(_joined, ModerateRequest), roman),
        "`detect-language`": (partial(_joined, DetectLanguageRequest), roman),
        "`transliterate`": (partial(_joined, partial(TransliterateRequest, to="hi")), roman),
        "`fill-mask`": (lambda lines: _joined(FillMaskRequest, [*lines, "[MASK]"]), roman),
    }
    jobs |= {f"`spellcheck` of `{kind}`": (partial(_document, kind), hindi) for kind in _DOCUMENTS}
    for name, (ask, lines) in jobs.items():
        whole, parts = ask(lines), [ask(lines[index::_PARTS]) for index in range(_PARTS)]
        rounds = [(_seconds(engine, [whole]), _seconds(engine, parts)) for _ in range(_ROUNDS)]
        long, short = map(min, zip(*rounds, strict=True))
        large, small = _peak(engine, whole), sum(_peak(engine, one) for one in parts)
        figures = _PARTS * long / short, large / _MEGABYTE, _PARTS * large / small
        yield [name, f"{long:.2f}", *(f"{figure:.1f}" for figure in figures)]


def _joined(kind: Callable[..., Request], lines: Sequence[str]) -> Request:
    return kind(text="\n".join(lines))


def _document(kind: Format, lines: Sequence[str]) -> Request:
    start, each, end = _DOCUMENTS[kind]
    entries = (
        each.format(
            index=index, text=line, markup=escape(line), quoted=json.dumps(line, ensure_ascii=False)
        )
        for index, line in enumerate(lines, 1)
    )
    return SpellcheckRequest(text="".join([start, *entries, end]), format=kind)


def _seconds(engine: Engine, requests: Sequence[Request]) -> float:
    started = time.perf_counter()
    for request in requests:
        if isinstance(outcome := engine.answer([request])[0], Exception):
            raise outcome
    return time.perf_counter() - started


def _peak(engine: Engine, request: Request) -> int:
    """Return the peak memory of Python and NumPy. ONNX Runtime's does not grow with the text."""
    tracemalloc.start()
    _seconds(engine, [request])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
