"""Spell-check a document of any length, a part of its prose at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lafz.engine.engine import Engine, Outcome
from lafz.formats.prose import Prose
from lafz.jobs.spelling.documents import in_source
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest
from lafz.text.scripts import scripts_of

_SAMPLES = 100


class Document:
    """One language holds for all of it."""

    def __init__(self, engine: Engine, options: SpellcheckRequest, prose: Prose) -> None:
        size, self._prose = engine.settings.max_characters, prose
        self._model = engine.model_for(
            options.model_copy(update={"text": _sample(prose.text, size)})
        )
        script = self._model.manifest.script
        has_script = script in scripts_of(prose.text)
        # By their offsets. Where no part has the script, the engine's refusal stands.
        self.requests = {
            start: options.model_copy(update={"text": part, "model": self._model.name})
            for start, part in parts_of(prose.text, size)
            if script in scripts_of(part) or not has_script
        }

    def checked(self, outcomes: Sequence[Outcome]) -> SpellCheck:
        """From the outcomes of its requests."""
        errors, warnings, model = [], [], self._model
        for start, part in zip(self.requests, outcomes, strict=True):
            if isinstance(part, Exception):
                raise part
            errors += [replace(e, start=start + e.start, end=start + e.end) for e in part.errors]
            warnings += part.warnings
        placed, corrected = in_source(self._prose, errors)
        return SpellCheck(
            model.language, model.name, corrected, placed, list(dict.fromkeys(warnings))
        )


def _sample(text: str, size: int) -> str:
    """Stretches from all over it, to show its language."""
    stride = len(text) // _SAMPLES + 1
    stretches = (text[at : at + size // _SAMPLES + 1] for at in range(0, len(text), stride))
    return text if len(text) <= size else " ".join(stretches)


def parts_of(text: str, size: int) -> Iterator[tuple[int, str]]:
    """Each with its offset. A part ends with a line if it can, or else with a word."""
    start = 0
    while start < len(text):
        end = start + size
        if end < len(text):
            cuts = (text.rfind(gap, start, end) + 1 for gap in "\n\r \t")
            end = next(filter(None, cuts), end)
        yield start, text[start:end]
        start = end
