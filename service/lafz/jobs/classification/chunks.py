"""Cut a long text into passages, each of which a classifier reads alone."""

from collections.abc import Iterator, Sequence

from lafz.languages import SENTENCE_MARKS
from lafz.text.tokens import Kind, Token

Passage = Sequence[Token]

_OVERLAP = 6  # words, where a cut falls within a sentence


def passages_of(tokens: Sequence[Token], max_words: int) -> Iterator[Passage]:
    """Cut a text into one or more chunks. A chunk ends with a sentence, if one ends late enough."""
    if len(tokens) <= max_words:
        yield tokens
        return
    words = [index for index, token in enumerate(tokens) if token.kind is Kind.WORD]
    first = start = 0
    while len(words) - first > max_words:
        # The last passage is never a scrap of a few words, which would mean little.
        last = first + min(max_words, (len(words) - first + 1) // 2 + _OVERLAP)
        cuts = range(last, (first + last) // 2, -1)
        cut = next(
            (i for i in cuts if any(map(_ends_a_sentence, tokens[words[i - 1] : words[i]]))), 0
        )
        yield tokens[start : words[cut or last]]
        first = cut or max(first + 1, last - _OVERLAP)
        start = words[first]
    yield tokens[start:]


def _ends_a_sentence(token: Token) -> bool:
    return token.kind is Kind.LINE_BREAK or token.key in SENTENCE_MARKS
