"""Words and sentences in a script and in Roman letters, as keys."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lafz.languages import listed_lines
from lafz.text.letter_stream import roman_key
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import Keys
from lafz_training.data.files import DataError, read_columns
from lafz_training.recipe import TransliterationRecipe


class Romanisation(NamedTuple):
    roman: str
    native: str
    writers: int = 1  # who spelt it so


class Sentence(NamedTuple):
    text: str  # the sentence as it was typed, in Roman letters
    roman: Keys  # its words
    native: Keys


@dataclass(frozen=True)
class Romanised:
    words: list[Romanisation]
    dev_words: list[Romanisation]
    sentences: list[Sentence]
    dev_sentences: list[Sentence]
    chat: list[Romanisation]  # from the language's chat_spellings.txt
    folder: Path  # of the data


def read_romanised(
    recipe: TransliterationRecipe, data: Path, language: str, script: str, tokeniser: Tokeniser
) -> Romanised:
    def words_in(text: str, script: str) -> Keys:
        return [token.key for token in tokeniser.scan(text) if is_word_in(token.key, script)]

    def sentence(roman: str, native: str) -> Sentence:
        keys = list(map(roman_key, words_in(roman, "Latin")))
        return Sentence(roman, keys, words_in(native, script))

    def sentences(path: str | None) -> list[Sentence]:
        rows = read_columns(data / path, "roman", "native") if path else []
        return [one for row in rows if (one := sentence(*row)).roman and one.native]

    def words(path: str) -> list[Romanisation]:
        found = []
        for roman, native, count in read_columns(data / path, "roman", "native", "count"):
            if not count.isdecimal():
                raise DataError(f"{data / path}: count must be a whole number, not {count}.")
            if len((one := sentence(roman, native)).roman) == 1 and one.native:
                found.append(Romanisation(one.roman[0], " ".join(one.native), int(count) or 1))
        if not found:
            raise DataError(f"{data / path} has no row with a Roman word and a {script} one.")
        return found

    rows = (line.split(":") for line in listed_lines(language, "chat_spellings.txt"))
    chat = [
        Romanisation(roman, tokeniser.normalise(native))
        for native, spellings in rows
        for roman in spellings.split()
    ]
    return Romanised(
        words(recipe.words),
        words(recipe.dev_words),
        sentences(recipe.sentences),
        sentences(recipe.dev_sentences),
        chat,
        data,
    )
