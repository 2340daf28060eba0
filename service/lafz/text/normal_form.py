"""A word's lookup key and its display form, by one version of the languages' rules."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import regex

from lafz.languages import LANGUAGES, known_tag
from lafz.languages.language import NormalFormRules

ZWJ = "\u200d"
# Characters that sit inside a word without being part of its spelling.
INVISIBLE = "\u200c\u200d\u00ad\u2060\ufe0e\ufe0f"

_WITHOUT_INVISIBLE = str.maketrans("\u2019", "'", INVISIBLE)
_JOINERS = "[\u200c\u200d]+"
_NOTHING = "(?!)"
_CACHED_FORMS = 2**13


def rules_for(language: str | None, version: int | None = None) -> list[NormalFormRules]:
    """Return a language's rules, by default the newest.

    With no language, return the shared ones.
    """
    language_tag = known_tag(language or "")
    return [
        rules
        for tag, known in LANGUAGES.items()
        for rules in known.normal_form
        if (rules.for_every_language or tag == language_tag)
        and rules.since <= (version or rules.since)
    ]


def newest_version(language: str) -> int:
    return max(rules.since for rules in rules_for(language))


class NormalForm:
    def __init__(self, rules: Sequence[NormalFormRules]) -> None:
        self._rules = rules
        self._typed = [pair for rule_set in rules for pair in rule_set.typed.items()]
        self._folds = [pair for rule_set in rules for pair in rule_set.folds.items()]
        changed = [typed for typed, _ in self._typed + self._folds] + ["\u2019", *INVISIBLE]
        self._changed = re.compile("|".join(map(re.escape, changed)))
        self._joined = {
            form.replace(ZWJ, ""): form for rule_set in rules for form in rule_set.joined
        }
        typed = (_JOINERS.join(map(regex.escape, f.split(ZWJ))) for f in self._joined.values())
        self._typed_with_joiner = regex.compile(f"({'|'.join(typed) or _NOTHING})")
        self.display = lru_cache(_CACHED_FORMS)(self._display)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rules only, since the cache cannot go to another process."""
        return type(self), (self._rules,)

    def key(self, word: str) -> str:
        """Return the form in which a word is looked up and read by the models."""
        if word.isascii():
            return word.lower()
        is_plain = word == word.lower() and unicodedata.is_normalized("NFKC", word)
        if is_plain and not self._changed.search(word):
            return word
        for typed, meant in self._typed:
            word = word.replace(typed, meant)
        key = unicodedata.normalize("NFKC", word.translate(_WITHOUT_INVISIBLE))
        key = unicodedata.normalize("NFKC", key.lower())
        for typed, meant in self._folds:
            key = key.replace(typed, meant)
        return key

    def _display(self, word: str) -> str:
        """Return the key, but keep the joiners that change how it is drawn."""
        keys = list(map(self.key, self._typed_with_joiner.split(word, concurrent=False)))
        keys[1::2] = [self._joined[key] for key in keys[1::2]]
        return self.show_key("".join(keys))

    def show_key(self, key: str) -> str:
        """Return a key as it is shown.

        A joiner at a word's start is restored, since it belongs there.
        """
        for plain, joined in self._joined.items():
            if key.startswith(plain):
                return joined + key.removeprefix(plain)
        return key
