"""What is particular to each language, as data in a folder of its tag.

A language with no folder still works: it has the rules that hold for every language.
"""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lafz.languages.language import (
    Agreement,
    Language,
    Romanisation,
    SpellingRules,
    TypingErrors,
    WithheldWords,
)

ENGLISH, UNDETERMINED = "en", "und"

FOLDER = Path(__file__).parent

LANGUAGES = {
    path.parent.name: Language.model_validate(tomllib.loads(path.read_text("utf-8")))
    for path in sorted(FOLDER.glob("*/language.toml"))
}
_NAMES: dict[str, str] = tomllib.loads((FOLDER / "names.toml").read_text("utf-8"))
SENTENCE_MARKS = ".!?" + "".join(language.sentence_marks for language in LANGUAGES.values())


def known_tag(tag: str) -> str | None:
    """Return the tag in the letter case of its folder."""
    return next((known for known in LANGUAGES if known.lower() == tag.lower()), None)


def language_file(tag: str, name: str) -> Path | None:
    known = known_tag(tag)
    return path if known and (path := FOLDER / known / name).exists() else None


def served_tags(tags: Iterable[str]) -> dict[str, str]:
    """Map each tag that the models of `tags` can answer for to the tag of the model that does."""
    own_tags = {tag: tag for tag in tags}
    served = {
        other: tag
        for tag in own_tags
        if (known := known_tag(tag))
        for other in LANGUAGES[known].also_serves
    }
    return served | own_tags


def serving_tag(tag: str) -> str:
    """The language whose models serve this one, as those of ur-Latn serve hi-Latn."""
    return next(
        (known for known, language in LANGUAGES.items() if tag in language.also_serves), tag
    )


def close_languages(tag: str) -> list[str]:
    return LANGUAGES[known].also_classifies if (known := known_tag(tag)) else []


def has_name(tag: str) -> bool:
    return tag in LANGUAGES or tag in _NAMES


def english_name(tag: str) -> str:
    for known, language in LANGUAGES.items():
        if name := {known: language.name, **language.also_serves}.get(tag):
            return name
    if tag.endswith("-Latn"):
        return f"Roman {english_name(tag.removesuffix('-Latn'))}"
    return _NAMES.get(tag, tag)


def full_stop(tag: str) -> str:
    known = known_tag(tag)
    return (LANGUAGES[known].sentence_marks[:1] if known else "") or "."


def letter_names(tag: str) -> list[str]:
    names = LANGUAGES[known].letter_names.split() if (known := known_tag(tag)) else []
    return [unicodedata.normalize("NFC", name).replace("_", " ") for name in names]


def spelling_rules(tag: str) -> SpellingRules:
    return SpellingRules.model_validate(read_table(language_file(tag, "spelling.toml")))


def agreement_rules(tag: str) -> Agreement | None:
    path = language_file(tag, "grammar.toml")
    return Agreement.model_validate(read_table(path)) if path else None


@cache
def romanisation_of(tag: str) -> Romanisation:
    return Romanisation.model_validate(read_table(language_file(tag, "romanisation.toml")))


def personal_words(tag: str) -> list[str]:
    return (
        unicodedata.normalize("NFC", LANGUAGES[known].personal_words).split()
        if (known := known_tag(tag))
        else []
    )


def withheld_words(tag: str) -> list[WithheldWords]:
    """Return the language's withheld words, and those of English, which its writers mix in."""
    path = language_file(tag, "withheld.toml")
    paths = [path, FOLDER / "english_withheld.toml"] if path else []
    return [WithheldWords.model_validate(read_table(listed)) for listed in paths]


def listed_lines(tag: str, name: str) -> list[str]:
    """Return the lines of a file in the language's folder, without comments. It may be absent."""
    path = language_file(tag, name)
    lines = path.read_text("utf-8").splitlines() if path else ()
    return list(filter(None, (line.partition("#")[0].strip() for line in lines)))


def read_table(path: Path | None) -> dict[str, Any]:
    return tomllib.loads(unicodedata.normalize("NFC", path.read_text("utf-8")) if path else "")


def typing_errors(script: str) -> TypingErrors:
    """Return a script's typing errors. A user's new language borrows those of its script."""
    for tag, language in LANGUAGES.items():
        if language.script == script and (path := language_file(tag, "typing_errors.toml")):
            return TypingErrors.model_validate(tomllib.loads(path.read_text("utf-8")))
    return TypingErrors()
