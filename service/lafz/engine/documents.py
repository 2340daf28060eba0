"""Spell-check a text of any length, a part at a time."""

from collections.abc import Iterator
from dataclasses import replace

from lafz.engine.engine import Engine
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.spelling.schema import Misspelling, SpellcheckRequest
from lafz.text.scripts import letters_by_script

_SAMPLES = 100


def check_document(engine: Engine, request: SpellcheckRequest) -> list[Misspelling]:
    """One language holds for the whole text. A text with no letters has no errors."""
    text, size = request.text, engine.settings.max_characters
    if not (scripts := letters_by_script(text)):
        return []
    if len(text) <= size:
        return engine.ask(SPELLCHECK, request).errors
    stride = len(text) // _SAMPLES + 1
    sample = " ".join(text[at : at + size // _SAMPLES + 1] for at in range(0, len(text), stride))
    model = engine.model_for(request.model_copy(update={"text": sample}))
    script, errors = model.manifest.script, []
    for start, part in parts_of(text, size):
        # Where no part has the script, the engine's refusal stands.
        if script in letters_by_script(part) or script not in scripts:
            checked = engine.ask(
                SPELLCHECK, request.model_copy(update={"text": part, "model": model.name})
            )
            errors += [replace(e, start=start + e.start, end=start + e.end) for e in checked.errors]
    return errors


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
