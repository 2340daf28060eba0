"""What the servers and the spell checkers are sent: dev text, with no two requests alike."""

import random
import string
from collections.abc import Sequence
from typing import Any

from benchmarks.accuracy.material import WORD, Material

_LINES = 10_000
_SHARE_MISSPELT = 0.1
_PREFIX_LENGTHS = (0, 0, 0, 1, 2, 3)


def keystrokes(materials: Sequence[Material]) -> list[dict[str, Any]]:
    """The languages in turn. Each is a line up to some word; most have a prefix of that word."""
    rng, languages = random.Random(0), []
    for material in materials:
        typed = {
            (line[: word.start()], word[0][: rng.choice(_PREFIX_LENGTHS)]): None
            for line in material.lines(_LINES)
            for word in WORD.finditer(line)
            for _ in range(2)
        }
        bodies = [{"text": t, "prefix": p, "language": material.language} for t, p in typed]
        languages.append(rng.sample(bodies, len(bodies)))
    return [body for turn in zip(*languages, strict=False) for body in turn]


def misspelt_lines(material: Material, characters: int) -> list[str]:
    """Running text of that length, with a tenth of its words misspelt."""
    rng, lines = random.Random(0), []
    for line in material.lines(_LINES):
        noisy = WORD.sub(
            lambda word: (
                material.misspeller.misspell(word[0], rng)
                if rng.random() < _SHARE_MISSPELT
                else word[0]
            ),
            line,
        )
        if (characters := characters - len(noisy) - 1) < 0:
            break
        lines.append(noisy)
    return lines


def new_words(count: int) -> list[dict[str, Any]]:
    """Texts of made-up words, so that anything kept for each word would grow without end."""
    rng = random.Random(0)

    def word() -> str:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(6, 10)))

    return [{"text": f"ye {word()} hai {word()}"} for _ in range(count)]
