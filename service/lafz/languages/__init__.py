"""What is particular to each language, as data in a folder of its tag.

A language with no folder still works: it has the rules that hold for every language.
"""

import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from lafz.languages.language import Language, SpellingRules, TypingErrors

_FOLDER = Path(__file__).parent

LANGUAGES = {
    path.parent.name: Language.model_validate(tomllib.loads(path.read_text("utf-8")))
    for path in sorted(_FOLDER.glob("*/language.toml"))
}
SENTENCE_MARKS = ".!?" + "".join(language.sentence_marks for language in LANGUAGES.values())


def known_tag(tag: str) -> str | None:
    """The tag as its folder spells it."""
    return next((known for known in LANGUAGES if known.lower() == tag.lower()), None)


def language_file(tag: str, name: str) -> Path | None:
    known = known_tag(tag)
    return path if known and (path := _FOLDER / known / name).exists() else None


def served_tags(tags: Iterable[str]) -> dict[str, str]:
    """Each tag that models of `tags` can answer for, and the one of `tags` that does."""
    own = {tag: tag for tag in tags}
    served = {
        other: tag
        for tag in own
        if (known := known_tag(tag))
        for other in LANGUAGES[known].also_serves
    }
    return served | own


def english_name(tag: str) -> str:
    for known, language in LANGUAGES.items():
        if name := {known: language.name, **language.also_serves}.get(tag):
            return name
    return tag


def spelling_rules(tag: str) -> SpellingRules:
    path = language_file(tag, "spelling.toml")
    written = unicodedata.normalize("NFC", path.read_text("utf-8")) if path else ""
    return SpellingRules.model_validate(tomllib.loads(written))


def typing_errors(script: str) -> TypingErrors:
    """Languages that share a script are mistyped alike, so a user's own borrows these."""
    for tag, language in LANGUAGES.items():
        if language.script == script and (path := language_file(tag, "typing_errors.toml")):
            return TypingErrors.model_validate(tomllib.loads(path.read_text("utf-8")))
    return TypingErrors()
