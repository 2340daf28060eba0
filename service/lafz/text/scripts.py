"""Which script a word or a text is written in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from lafz.text.tokens import Kind, Token

LATIN = "Latin"

_PART = 2048  # characters
_NO_SCRIPT = ("", "Combining", "Modifier", "Variation")
_SIGNS = r"\0-@\[-`{-\x7f\u0964\u0965\u2000-\u206f"
# It matches most texts, in a tenth of the time that a look at each letter takes.
_ONE_USUAL_SCRIPT = re.compile(
    rf"""[{_SIGNS}]*+ (?=[^\W\d])
    (?: (?P<Arabic> [\u0600-\u06ff{_SIGNS}]++ )
      | (?P<Devanagari> [\u0900-\u097f{_SIGNS}]++ )
      | (?P<Bengali> [\u0980-\u09f1] [\u0980-\u09ff{_SIGNS}]*+ ) )""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def _script_of(character: str) -> str | None:
    """Unicode names a letter or mark after its script, as in BENGALI VOWEL SIGN AA."""
    if unicodedata.category(character)[0] not in "LM":
        return None
    plain = unicodedata.normalize("NFKC", character)[0]
    script = unicodedata.name(plain, "").partition(" ")[0].title()
    return None if script in _NO_SCRIPT else script


def is_word_in(key: str, script: str) -> bool:
    """Whether a key is a word written wholly in `script`."""
    if key.isascii():
        return script == LATIN and key[:1].isalpha() and key.replace("'", "").isalpha()
    return key[:1].isalpha() and set(map(_script_of, key.replace("'", ""))) == {script}


def word_script(key: str) -> str | None:
    """Return the script of a word's last letter, since a loan takes the endings of its host."""
    return _script_of(key[-1]) or next(filter(None, map(_script_of, reversed(key))), None)


def scripts_of(text: str) -> set[str]:
    if len(text) > _PART:  # or one call would keep other threads waiting
        return set().union(*(scripts_of(text[i : i + _PART]) for i in range(0, len(text), _PART)))
    if text.isascii():
        return set() if text.lower() == text.upper() else {LATIN}
    if usual := _ONE_USUAL_SCRIPT.fullmatch(text):
        return {str(usual.lastgroup)}
    return set(filter(None, map(_script_of, set(text))))


def letters_by_script(text: str) -> Counter[str]:
    scripts: Counter[str] = Counter()
    for letter, count in Counter(text).items():
        if script := _script_of(letter):
            scripts[script] += count
    return scripts


def main_script(text: str, tokens: Iterable[Token]) -> str | None:
    """Return the script of most letters. Links, handles and tags count only if there is no word."""
    words = "".join([token.key for token in tokens if token.kind is Kind.WORD])
    scripts = letters_by_script(words) or letters_by_script(text)
    return scripts.most_common(1)[0][0] if scripts else None
