"""Labelled sentences from the templates in `written/`.

A line `$name = a|b` names some choices, and `[task label]` or `[task label category,category]`
labels the templates below it. In a template, `$name` and `{a|b}` each stand for one choice.
"""

import math
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from lafz.text.categories import CATEGORIES
from lafz_training.data.files import read_lines
from lafz_training.data.labelled import Post

WRITTEN = Path(__file__).parents[1] / "written"

_EMOJI, _DEV, _GRAMMAR = WRITTEN / "emoji.txt", "dev.txt", "grammar.txt"
_CONTRASTS = "contrasts.txt"
_NAME, _CHOICE = re.compile(r"\$([a-z_]+)"), re.compile(r"\{([^{}]+)\}")
_TRIALS = 200  # to see how many sentences a template has


class Templates:
    def __init__(self, paths: Iterable[Path], task: str) -> None:
        self.choices: dict[str, list[str]] = {}
        self._templates: list[Post] = []
        heading = [""]
        for line in (line for path in paths for line in read_lines(path)):
            if line.startswith("["):
                heading = line.strip("[]").split()
            elif line.startswith("$") and " = " in line:
                key, _, choices = line.partition(" = ")
                self.choices[key.removeprefix("$")] = choices.split("|")
            elif heading[0] == task and line and not line.startswith("#"):
                present = ",".join(heading[2:]).split(",")
                self._templates.append(
                    Post(line, heading[1], {c: c in present for c in CATEGORIES})
                )

    @classmethod
    def for_training(cls, language: str, task: str) -> Self:
        paths = [
            path for path in _files_of(language) if path.name not in (_DEV, _GRAMMAR, _CONTRASTS)
        ]
        return cls([_EMOJI, *paths] if paths else [], task)

    @classmethod
    def of_contrasts(cls, language: str, task: str) -> Self:
        """Its templates may use the names of the language's other files."""
        contrasts = cls([path for path in _files_of(language) if path.name == _CONTRASTS], task)
        contrasts.choices = cls.for_training(language, task).choices | contrasts.choices
        return contrasts

    @classmethod
    def for_grammar(cls, language: str) -> Self:
        return cls([path for path in _files_of(language) if path.name == _GRAMMAR], "grammar")

    @classmethod
    def for_dev(cls, language: str, task: str) -> Self:
        return cls([path for path in _files_of(language) if path.name == _DEV], task)

    def sample(self, count: int, rng: random.Random) -> Iterator[Post]:
        """Draw sentences at random. A template that makes more sentences is drawn more often."""
        weights = [math.sqrt(len(self._variety(post.text, rng))) for post in self._templates]
        for post in rng.choices(self._templates, weights, k=count) if weights else ():
            yield post._replace(text=self._filled(post.text, rng))

    def each(self, rng: random.Random) -> Iterator[Post]:
        """Make every sentence of every template. Use it only where there are few."""
        for post in self._templates:
            yield from (post._replace(text=text) for text in sorted(self._variety(post.text, rng)))

    def _variety(self, template: str, rng: random.Random) -> set[str]:
        return {self._filled(template, rng) for _ in range(_TRIALS)}

    def _filled(self, text: str, rng: random.Random) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), text)
        while "$" in text:
            text = _NAME.sub(lambda found: rng.choice(self.choices[found[1]]), text)
        return " ".join(text.split())


def emoji_groups() -> dict[str, str]:
    choices = Templates([_EMOJI], task="").choices
    groups = (name for name in choices if name.startswith("emoji_"))
    return {name.removeprefix("emoji_"): "".join(choices[name]) for name in groups}


def _files_of(language: str) -> list[Path]:
    return sorted(
        path for path in WRITTEN.glob("*/*.txt") if path.parent.name.lower() == language.lower()
    )
