"""Spell-check a document of any length, a part of its prose at a time."""

from collections.abc import Iterator
from dataclasses import replace

from lafz.engine.engine import Engine
from lafz.formats.prose import Prose
from lafz.jobs.spelling.documents import in_source
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest
from lafz.text.scripts import letters_by_script

_SAMPLES = 100


def check_document(engine: Engine, options: SpellcheckRequest, prose: Prose) -> SpellCheck:
    """One language holds for the whole document."""
    size = engine.settings.max_characters
    model = engine.model_for(options.model_copy(update={"text": _sample(prose.text, size)}))
    script, errors, warnings = model.manifest.script, [], []
    has_script = script in letters_by_script(prose.text)
    for start, part in parts_of(prose.text, size):
        # Where no part has the script, the engine's refusal stands.
        if script in letters_by_script(part) or not has_script:
            request = options.model_copy(update={"text": part, "model": model.name})
            checked = engine.ask(SPELLCHECK, request)
            errors += [replace(e, start=start + e.start, end=start + e.end) for e in checked.errors]
            warnings += checked.warnings
    placed, corrected = in_source(prose, errors)
    return SpellCheck(model.language, model.name, corrected, placed, list(dict.fromkeys(warnings)))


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
