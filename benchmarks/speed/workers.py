"""The commands on a large file, from start to end, with one worker and with two."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.accuracy.material import Material
from benchmarks.speed.serving import Row


def two_against_one(material: Material, scratch: Path) -> Iterator[Row]:
    """The language needs posts and a transliterator."""
    yield [
        "Command",
        "Posts",
        "Seconds, one worker",
        "Two",
        "Times as fast",
        "Core hours a million",
    ]
    posts, language = material.posts(), material.language
    commands = {
        "classify": (30_000, ["--language", language, "--task", "hate"]),
        "spellcheck": (15_000, ["--language", language]),
        "transliterate": (30_000, ["--to", f"{language}-Latn"]),
    }
    for name, (count, options) in commands.items():
        sample = posts[:count]
        lines = [json.dumps({"text": post}) for post in sample] if name == "classify" else sample
        (file := scratch / "posts.txt").write_text("\n".join(lines), "utf-8")
        command = [sys.executable, "-m", "lafz", name, str(file), *options, "--workers"]
        one, two = (_seconds([*command, workers]) for workers in "12")
        figures = one, two, one / two, one / len(sample) * 10**6 / 3600
        yield [f"`{name}`", f"{len(sample):,}", *(f"{figure:.2f}" for figure in figures)]


def _seconds(command: list[str]) -> float:
    started = time.perf_counter()
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode > 1:
        raise RuntimeError(f"{command} failed.")
    return time.perf_counter() - started
