"""Posts and chat, from which a keyboard's n-grams and their ranker learn."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from lafz.languages import listed_lines
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import WordCount
from lafz_training.data.corpus import Corpus, build_corpus, corpus_lines
from lafz_training.data.files import read_columns
from lafz_training.recipe import Recipe

_PUNCTUATION = ".,!?।۔؟،'\"()"


@dataclass(frozen=True)
class Everyday:
    text: Corpus
    dev: list[Corpus]


def chat_lines(language: str) -> list[str]:
    """Return the model-written chat in the language's folder."""
    return [*listed_lines(language, "chat.txt"), *listed_lines(language, "chat.ngrams.txt")]


def read_everyday(
    recipe: Recipe, data: Path, tokeniser: Tokeniser, count: WordCount, offensive: Container[str]
) -> Everyday | None:
    """Much of the public text was gathered for its abuse, so a line with any is left out."""

    def decent(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            words = tokeniser.normalise(line).split()
            yield "" if any(word.strip(_PUNCTUATION) in offensive for word in words) else line

    def texts(path: Path) -> Iterable[str]:
        return (
            chain(*read_columns(path, "text")) if ".tsv" in path.suffixes else corpus_lines([path])
        )

    files, weight, language = recipe.data, recipe.ngrams.chat_weight, recipe.language
    chat = chat_lines(language) * weight
    if not (files.everyday_text or chat):
        return None
    lines = chain(decent(corpus_lines(data / path for path in files.everyday_text)), chat)
    dev = [
        list(decent(chain(*(texts(data / path) for path in files.everyday_dev)))),
        listed_lines(language, "chat.dev.txt") if weight else [],
    ]
    return Everyday(
        build_corpus(lines, tokeniser, count),
        [build_corpus(part, tokeniser, count) for part in dev if any(part)],
    )
