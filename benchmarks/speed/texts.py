"""What the servers and the spell checkers are sent: dev text, with no two requests alike."""

import random
import string
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from benchmarks.accuracy.material import WORD, Material

_LINES = 10_000
_SHARE_MISSPELT = 0.1
_PREFIX_LENGTHS = (0, 0, 0, 1, 2, 3)
_WORDS_PER_MESSAGE = 12
_ROUTES = {
    "/predict-next": 80,
    "/spellcheck": 7,
    "/classify": 7,
    "/transliterate": 2,
    "/detect-language": 2,
    "/fill-mask": 2,
}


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


def mixed(materials: Sequence[Material], count: int) -> list[dict[str, Any]]:
    """Every route. Each text has a new word, so that anything kept for each would grow for ever."""
    rng, bodies, typed = random.Random(0), [], cycle(keystrokes(materials))
    for route in rng.choices(list(_ROUTES), list(_ROUTES.values()), k=count):
        body, made_up = next(typed), "".join(rng.choices(string.ascii_lowercase, k=8))
        words = WORD.findall(body["text"])[-_WORDS_PER_MESSAGE:] or [body["prefix"]]
        fields = {"language": body["language"], "text": " ".join([*words, words[0] + words[-1]])}
        if route == "/predict-next":
            fields |= {"prefix": body["prefix"], "fuzzy": rng.random() < 0.5}
        elif route == "/classify":
            fields["task"] = rng.choice(["sentiment", "hate"])
        elif route != "/spellcheck":
            fields = {"text": f"ye {made_up} [MASK] hai"}
            fields |= {"to": rng.choice(["bn", "hi", "ur"])} if route == "/transliterate" else {}
        bodies.append({"route": route, **fields})
    return bodies
