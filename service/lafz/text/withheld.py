"""Words that are not offered, by the lists in the languages' folders."""

import re
from collections.abc import Callable, Container, Iterable
from enum import Enum
from functools import lru_cache

from lafz.languages import listed_lines, withheld_words
from lafz.text.tokens import Keys

_WORDS_BEFORE = 4
_CACHED_WORDS = 2**12
_NOTHING = "(?!)"


class Standing(Enum):
    ORDINARY = "ordinary"
    SENSITIVE = "sensitive"  # never volunteered, but completed once most of it is typed
    OFFENSIVE = "offensive"
    DEBRIS = "debris"  # left in a corpus by its scraper


class Withheld:
    def __init__(
        self,
        language: str,
        normalise: Callable[[str], str],
        listed: Container[str] = (),
        entries: Iterable[str] = (),
    ) -> None:
        """Withhold the `listed` words too, and those that `entries` match.

        As in offensive.txt, `*` in an entry stands for any letters. An entry that starts with `-`
        is an exception, and wins over every other.
        """
        language_words = " ".join(listed_lines(language, "offensive.txt")).split()
        entries, lists = list(map(normalise, [*entries, *language_words])), withheld_words(language)
        patterns = [re.escape(entry).replace(r"\*", "*") for entry in entries]
        innocent = [
            pattern.removeprefix(r"\-") for pattern in patterns if pattern.startswith(r"\-")
        ]
        offensive = [pattern for pattern in patterns if not pattern.startswith(r"\-")]
        self._listed = listed
        self._innocent = _any_of(*innocent, *(word_list.innocent for word_list in lists))
        self._offensive = _any_of(*offensive, *(word_list.offensive for word_list in lists))
        self._sensitive = _any_of(*(word_list.sensitive for word_list in lists))
        self._harmless = _any_of(*(word_list.innocent for word_list in lists))
        self._debris = _any_of(*(word_list.debris for word_list in lists))
        self._pairs = [
            (
                re.compile(
                    rf"(?:^| )(?:{_any_of(pair.first).pattern})(?: \S+){{0,{pair.within - 1}}}$"
                ),
                _any_of(pair.then),
            )
            for word_list in lists
            for pair in word_list.pairs
        ]
        self.is_offensive = lru_cache(_CACHED_WORDS)(self._is_offensive)

    def _is_offensive(self, key: str) -> bool:
        return bool(self._offensive.fullmatch(key) and not self._innocent.fullmatch(key))

    def ill_matches(self, key: str) -> tuple[re.Pattern[str], ...]:
        """Return the words after which this harmless word is offensive, for `follows_any`."""
        return tuple(first for first, then in self._pairs if then.fullmatch(key))

    def has_offensive(self, key: str) -> bool:
        """Whether any word of the key is listed, or offensive."""
        return any(word in self._listed or self.is_offensive(word) for word in key.split())

    def standing(self, key: str) -> Standing:
        if self.has_offensive(key):
            return Standing.OFFENSIVE
        if self._debris.fullmatch(key):
            return Standing.DEBRIS
        is_sensitive = any(
            self._sensitive.fullmatch(w) and not self._harmless.fullmatch(w) for w in key.split()
        )
        return Standing.SENSITIVE if is_sensitive else Standing.ORDINARY


def follows_any(before: Keys, ill_matches: Iterable[re.Pattern[str]]) -> bool:
    last = " ".join(before[-_WORDS_BEFORE:])
    return any(first.search(last) for first in ill_matches)


def _any_of(*lists: str) -> re.Pattern[str]:
    """Compile lists of regular expressions that white space separates.

    `*` stands for any letters.
    """
    return re.compile("|".join(" ".join(lists).replace("*", r"\S*").split()) or _NOTHING)
