"""Let a classifier read the words inside a #tag, and each emoji by the name of its group."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import regex

from lafz.text.tokens import LONGEST_WORD, Kind, Token

# A capital, a digit or an underscore parts the words of a tag.
_WORD_OF_A_TAG = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{L}[\p{Ll}\p{Lo}\p{M}\u200c\u200d]*")


def with_tags_split(
    text: str, tokens: Sequence[Token], normalise: Callable[[str], str]
) -> Iterator[Token]:
    for token in tokens:
        if token.kind is not Kind.TAG:
            yield token
            continue
        for word in _WORD_OF_A_TAG.finditer(text, token.start, token.end, concurrent=False):
            if len(word[0]) <= LONGEST_WORD and (key := normalise(word[0])):
                yield Token(Kind.WORD, key, *word.span())


def emoji_keys(groups: Mapping[str, str]) -> dict[str, str]:
    """Map each emoji to its group's key, which no text can spell: ":" is a token of its own."""
    return {emoji: f":{name}:" for name, members in groups.items() for emoji in members}
