"""Find a community's listed words and phrases in a text, however they are typed or hidden."""

from collections.abc import Iterable
from typing import Any

from lafz.common.slices import Steps, gather
from lafz.runtime.classification.disguises import Disguises
from lafz.text.tags_and_emoji import with_tags_split
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import CLASS_KEYS, Token

_END = ""  # it marks a whole entry in the tree, and is no token's key
_LONGEST_PHRASE = 32  # tokens; the rest of a longer entry is not compared


def find_listed(
    text: str, entries: Iterable[str], tokeniser: Tokeniser
) -> Steps[list[tuple[int, int]]]:
    """Return where each listed entry starts and ends. The longest one at a position wins."""
    tree: dict[str, Any] = {}
    words: set[str] = set()
    phrases = yield from gather(_keys(entry, tokeniser(entry), tokeniser) for entry in entries)
    for phrase in filter(None, phrases):
        node = tree
        for key in phrase[:_LONGEST_PHRASE]:
            node = node.setdefault(key, {})
        node[_END] = {}
        words.update(phrase)
    if not tree:
        return []

    def count(key: str) -> int:
        return int(key in words)

    scanned = yield from gather(tokeniser.scan(text))
    plain = yield from gather(with_tags_split(text, scanned, tokeniser.normalise))
    # A listed word may itself have a letter three times, so such a token stays as it is.
    resolved = (
        new
        for one in plain
        for new in ([one] if count(one.key) else tokeniser.resolve([one], count))
    )
    disguises = Disguises(tokeniser.normalise, count, words.__contains__, words)
    tokens = yield from gather(disguises(text, (yield from gather(resolved))))
    keys = yield from gather(_key(text, token) for token in tokens)
    ends = yield from gather(_longest_entry(tree, keys, first) for first in range(len(keys)))
    return [(tokens[first].start, tokens[end - 1].end) for first, end in enumerate(ends) if end]


def _longest_entry(tree: dict[str, Any], keys: list[str], index: int) -> int:
    end = 0
    while index < len(keys) and keys[index] in tree:
        tree, index = tree[keys[index]], index + 1
        end = index if _END in tree else end
    return end


def _keys(text: str, tokens: list[Token], tokeniser: Tokeniser) -> list[str]:
    return [_key(text, one) for one in with_tags_split(text, tokens, tokeniser.normalise)]


def _key(text: str, token: Token) -> str:
    """All numbers have one key, as do all links and all handles. A list means a particular one."""
    return text[token.start : token.end].lower() if token.key in CLASS_KEYS else token.key
