"""Labelled sentences from the templates in a language's folder.

A line `$name = a|b` names some choices, and `[task label]` labels the templates below it. In a
template, `$name` and `{a|b}` each stand for one of their choices.
"""

import math
import random
import re
from collections.abc import Iterator

from lafz.languages import listed_lines

Labelled = tuple[str, str]

_NAME, _CHOICE = re.compile(r"\$([a-z]+)"), re.compile(r"\{([^{}]+)\}")
_TRIALS = 200  # to see how many sentences a template has


class Templates:
    def __init__(self, language: str, name: str, task: str) -> None:
        self.choices: dict[str, list[str]] = {}
        self._templates: list[Labelled] = []
        own_task = label = ""
        for line in listed_lines(language, name):
            if line.startswith("["):
                own_task, label = line.strip("[]").split()
            elif " = " in line:
                key, _, choices = line.partition(" = ")
                self.choices[key.removeprefix("$")] = choices.split("|")
            elif own_task == task:
                self._templates.append((line, label))

    def sample(self, count: int, rng: random.Random) -> Iterator[Labelled]:
        """Draw sentences at random. A template that makes more sentences is drawn more often."""
        weights = [math.sqrt(len(self._variety(template, rng))) for template, _ in self._templates]
        for template, label in rng.choices(self._templates, weights, k=count) if weights else ():
            yield self._filled(template, rng), label

    def each(self, rng: random.Random) -> Iterator[Labelled]:
        """Make every sentence of every template. Use it only where there are few."""
        for template, label in self._templates:
            yield from ((text, label) for text in sorted(self._variety(template, rng)))

    def _variety(self, template: str, rng: random.Random) -> set[str]:
        return {self._filled(template, rng) for _ in range(_TRIALS)}

    def _filled(self, text: str, rng: random.Random) -> str:
        text = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), text)
        while "$" in text:
            text = _NAME.sub(lambda found: rng.choice(self.choices[found[1]]), text)
        return " ".join(text.split())
