"""Read the language tags that documents and paths declare, such as `mr_IN` or `ur@latin`."""

import re
from functools import lru_cache
from typing import NamedTuple

_TAG = re.compile(r"([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,4})(?:\.[\w-]+)?(?:@(\w+))?")
_SCRIPTS = {
    "Arab": "Arabic",
    "Aran": "Arabic",
    "Beng": "Bengali",
    "Cyrl": "Cyrillic",
    "Deva": "Devanagari",
    "Gujr": "Gujarati",
    "Guru": "Gurmukhi",
    "Knda": "Kannada",
    "Latn": "Latin",
    "Mlym": "Malayalam",
    "Orya": "Oriya",
    "Sinh": "Sinhala",
    "Taml": "Tamil",
    "Telu": "Telugu",
}
_SCRIPT_CODES = {name.lower(): code for code, name in reversed(_SCRIPTS.items())}
_NO_LANGUAGE = (None, "mis", "mul", "zxx")
_CACHED_TAGS = 256


class Declared(NamedTuple):
    language: str  # with its script only where that is not the usual one, as in ur-Latn
    script: str  # as Unicode's character names spell it, or else its four-letter code


@lru_cache(_CACHED_TAGS)
def read_tag(written: str) -> Declared | None:
    """None if it is no language's tag, such as a template's `{{ lang }}`."""
    if not (found := _TAG.fullmatch(written.strip())):
        return None
    import langcodes  # most texts declare nothing, and a command starts sooner without it

    if not langcodes.tag_is_valid(found[1]):
        return None
    tag = langcodes.Language.get(found[1])
    if tag.language in _NO_LANGUAGE:
        return None
    # gettext names a script after an @.
    code = _SCRIPT_CODES.get((found[2] or "").lower()) or tag.maximize().script or ""
    usual_code = langcodes.Language.make(tag.language).maximize().script or ""
    script = _SCRIPTS.get(code, code)
    is_usual = script == _SCRIPTS.get(usual_code, usual_code)
    return Declared(f"{tag.language}" if is_usual else f"{tag.language}-{code}", script)
