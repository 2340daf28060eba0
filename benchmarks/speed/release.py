"""Each job in process, beside an earlier release that has an environment of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.accuracy.material import Material
from benchmarks.speed.serving import Row
from benchmarks.speed.texts import keystrokes
from lafz.common.slices import runs_of

Call = tuple[str, dict[str, Any]]

_TIMER = Path(__file__).with_name("timer.py")
_ROUNDS = 4  # after one that loads the job; the two sides take turns
_PREDICTIONS, _TEXTS_PER_LIST, _SENTENCES, _PASSAGES = 1500, 100, 300, 30
_STARTS = 5


def against_release(release: Path, materials: Sequence[Material]) -> Iterator[Row]:
    """Time each job against an earlier release. `release` is the path of that release's Python."""
    yield ["Work", "Language", "Milliseconds", "The release's", "Times as fast"]
    with _timer(Path(sys.executable)) as current, _timer(release) as old:
        for material in materials:
            for name, pieces in _work(material).items():
                sides = [pieces, [list(map(_as_released, piece)) for piece in pieces]]
                yield _row(name, material.language, _turns([current, old], sides))
    for material in materials:
        line = material.lines(1)[0].encode()
        starts = [
            [_start(python, line, material.language) for python in (Path(sys.executable), release)]
            for _ in range(1 + _STARTS)
        ]
        seconds = list(map(median, zip(*starts[1:], strict=True)))
        yield _row("`lafz spellcheck` of a line", material.language, seconds)


def _as_released(call: Call) -> Call:
    """Not every release can moderate, but each has the task `hate`."""
    return ("classify", {**call[1], "task": "hate"}) if call[0] == "moderate" else call


def with_options(materials: Sequence[Material]) -> Iterator[Row]:
    """Time each option of `/predict-next`. Each side has its own process, and so its own caches."""
    yield ["Option", "Language", "Milliseconds a key", "Without it", "Times the cost"]
    for material in materials:
        plain = _typed(material)
        options = {"fuzzy": (_typed(material, fuzzy=True), plain)}
        if material.has_transliteration():
            options["transliterate"] = _typed_in_roman(material)
        for name, sides in options.items():
            with _timer(Path(sys.executable)) as first, _timer(Path(sys.executable)) as second:
                totals = zip(_turns([first, second], sides), sides, strict=True)
                with_option, other = (
                    1000 * s * len(side) / sum(map(len, side)) for s, side in totals
                )
            yield [
                f"`{name}`",
                material.language,
                *(f"{f:.2f}" for f in (with_option, other, with_option / other)),
            ]


def _work(material: Material) -> dict[str, list[list[Call]]]:
    """Return, for each kind of work, its pieces. A piece is a list of calls."""
    language_field, work = {"language": material.language}, dict[str, list[list[Call]]]()
    if material.has_edited_text():
        texts = {
            "an edited passage": material.edited_passages()[:_PASSAGES],
            "a sentence with errors": [row[0] for row in material.corrected_sentences()],
        }
        for name, samples in texts.items():
            calls = [
                [("spellcheck", {"text": text, **language_field})] for text in samples[:_SENTENCES]
            ]
            work[f"Spelling of {name}"] = calls
    bodies = keystrokes([material])[:_PREDICTIONS]
    work["A lone prediction"] = [[("predict_next", body)] for body in bodies]
    work["A message, key by key"] = _typed(material)
    if material.has_transliteration():
        work["A sentence in Roman letters, key by key"] = _typed_in_roman(material)[0]
    for job, task in (("classify", "sentiment"), ("moderate", "hate")):
        posts = [text for text, _ in material.labelled(task, "dev")[: 5 * _TEXTS_PER_LIST]]
        work[f"`{job}` of {_TEXTS_PER_LIST} texts"] = [
            [(job, {"text": texts, **language_field})] for texts in runs_of(posts, _TEXTS_PER_LIST)
        ]
    return work


def _typed(material: Material, **options: bool) -> list[list[Call]]:
    return [_keys(words, words, material.language, **options) for words in material.messages()]


def _typed_in_roman(material: Material) -> tuple[list[list[Call]], list[list[Call]]]:
    """Return the calls that type the same sentences in Roman letters, and in their own script."""
    rows = (list(map(material.words, row)) for row in material.romanised("sentences", "dev"))
    pairs = [(roman, native) for roman, native in rows if len(roman) == len(native)][:100]
    return (
        [_keys(native, roman, material.language, transliterate=True) for roman, native in pairs],
        [_keys(native, native, material.language) for _, native in pairs],
    )


def _keys(words: list[str], typed: list[str], language: str, **options: bool) -> list[Call]:
    fields = {"language": language, "top_k": 3, **options}
    return [
        ("predict_next", {"text": " ".join(words[:index]), "prefix": keys[:length], **fields})
        for index, keys in enumerate(typed)
        for length in range(len(keys) + 1)
    ]


def _turns(
    timers: Sequence[subprocess.Popen[str]], sides: Sequence[list[list[Call]]]
) -> list[float]:
    """Let the sides take turns, and return each one's mean seconds for a piece."""
    seconds, rounds = [0.0] * len(timers), 1 + _ROUNDS
    for turn in range(rounds):
        for index, (timer, pieces) in enumerate(zip(timers, sides, strict=True)):
            assert timer.stdin
            assert timer.stdout
            calls = [call for piece in pieces[turn::rounds] for call in piece]
            print(json.dumps(calls), file=timer.stdin, flush=True)
            seconds[index] += float(timer.stdout.readline()) * bool(turn)
    return [s / (len(side) - len(side[::rounds])) for s, side in zip(seconds, sides, strict=True)]


@contextmanager
def _timer(python: Path) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen([python, "-I", _TIMER], stdin=pipe, stdout=pipe, text=True) as timer:
        yield timer


def _start(python: Path, line: bytes, language: str) -> float:
    command = [str(python.with_name("lafz")), "spellcheck", "--language", language]
    started = time.perf_counter()
    if subprocess.run(command, input=line, capture_output=True, check=False).returncode > 1:
        raise RuntimeError(f"{command[0]} failed.")
    return time.perf_counter() - started


def _row(name: str, language: str, seconds: Sequence[float]) -> Row:
    current_seconds, old = seconds
    return [
        name,
        language,
        f"{1000 * current_seconds:,.2f}",
        f"{1000 * old:,.2f}",
        f"{old / current_seconds:.1f}",
    ]
