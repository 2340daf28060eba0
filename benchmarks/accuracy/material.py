"""One language's data: what the peers learn from, and the seeded samples that all are scored on."""

import random
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import regex

from lafz.common.slices import runs_of
from lafz.text.tokeniser import Tokeniser, tokeniser_for
from lafz_training.data.corpus import Corpus, build_corpus, corpus_lines, read_corpus
from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.errors.spelling_pairs import Pair, learn_rules, read_pairs
from lafz_training.data.everyday import chat_lines
from lafz_training.data.files import read_columns, read_lines
from lafz_training.recipe import Recipe
from lafz_training.recipe_files import load_recipe

LANGUAGES = {"bn": "Bengali", "hi": "Devanagari", "ur": "Arabic", "ur-Latn": "Latin"}
WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+")

# The recipes of the shipped models.
_RECIPES = {"bn": "bn-everyday", "hi": "hi-everyday", "ur": "ur", "ur-Latn": "ur-Latn-everyday"}
_LETTERS = {
    "bn": "[\u0980-\u09e5]+",
    "hi": "[\u0900-\u0963]+",
    "ur": "[\u0621-\u064a\u066e-\u06d3]+",
    "ur-Latn": "[a-z]+",
}
_POSITIONS = 4000
_CHARACTERS_BEFORE = 200
_WORDS_PER_LINE = 40
_MESSAGES = 150
_EDITED_LINES, _LINES_PER_PASSAGE = 1200, 15


@dataclass(frozen=True)
class Material:
    data: Path
    language: str
    split: str

    @property
    def script(self) -> str:
        return LANGUAGES[self.language]

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return tokeniser_for(self.language)

    @cached_property
    def corpus(self) -> Corpus:
        return read_corpus((self.data / path for path in self._recipe.data.corpus), self.tokeniser)

    def corpus_with_everyday_text(self) -> Corpus:
        """Return the corpus together with the posts and the chat that Lafz also learns from."""
        files = self._recipe.data
        lines = corpus_lines(self.data / path for path in (*files.corpus, *files.everyday_text))
        return build_corpus(chain(lines, chat_lines(self.language)), self.tokeniser)

    @cached_property
    def misspeller(self) -> Misspeller:
        return Misspeller(
            self.script,
            self.tokeniser,
            learn_rules(read_pairs(self._path("spelling/train.tsv"), self.tokeniser)[0], 2),
        )

    def positions(self) -> list[tuple[str, str]]:
        """Sample pairs of a text and its next word. Rare and unknown words are included."""
        positions = [
            (line, word)
            for line in self._lines
            for word in WORD.finditer(line)
            if line.endswith(" ", 0, word.start()) and self._is_native(word[0])
        ]
        return [
            (line[: word.start()][-_CHARACTERS_BEFORE:], self.tokeniser.normalise(word[0]))
            for line, word in random.Random(0).sample(positions, min(len(positions), _POSITIONS))
        ]

    def lines(self, count: int) -> list[str]:
        lines = random.Random(0).sample(self._lines, min(count, len(self._lines)))
        return [" ".join(line.split()[:_WORDS_PER_LINE]) for line in lines]

    def misspellings(self) -> list[Pair]:
        if self.split == "dev":
            return read_pairs(self._path("spelling/train.tsv"), self.tokeniser)[1]
        rows = read_columns(self._path("spelling/test.tsv"), "wrong", "right")
        return [Pair(wrong, self.tokeniser.normalise(right)) for wrong, right in rows]

    def has_edited_text(self) -> bool:
        return self._path("edited").is_dir()

    def corrected_sentences(self) -> list[tuple[str, ...]]:
        return list(read_columns(self._path(f"errors/{self.split}.tsv"), "wrong", "right"))

    def common_misspellings(self) -> list[tuple[str, ...]]:
        return list(read_columns(self._path(f"spelling/common.{self.split}.tsv"), "wrong", "right"))

    def edited_passages(self) -> list[str]:
        lines = list(filter(str.strip, read_lines(self._path(f"edited/{self.split}.txt.xz"))))
        return ["\n".join(run) for run in runs_of(lines[:_EDITED_LINES], _LINES_PER_PASSAGE)]

    def messages(self) -> list[list[str]]:
        """Short posts that are wholly in the script, as words."""
        lines = map(self.words, read_lines(self._path(f"everyday/{self.split}.txt.xz")))
        short = [
            words for words in lines if 2 < len(words) < 15 and all(map(self._is_native, words))
        ]
        return random.Random(0).sample(short, min(len(short), _MESSAGES))

    def posts(self) -> list[str]:
        """Many, so they are training text. They serve only to be timed."""
        lines = list(filter(None, corpus_lines([self._path("everyday/train")])))
        return random.Random(0).sample(lines, len(lines))

    def has_messages(self) -> bool:
        return self._path("everyday").is_dir()

    def has_transliteration(self) -> bool:
        return self._path("transliteration").is_dir()

    def romanised(self, kind: str, split: str) -> list[tuple[str, ...]]:
        name = f"transliteration/{kind}.{split}.tsv" + ".xz" * (split == "train")
        return read_columns(self._path(name), "roman", "native")

    def words(self, text: str) -> list[str]:
        return list(filter(None, map(self.tokeniser.normalise, WORD.findall(text))))

    def tasks(self) -> list[str]:
        return list(self._recipe.tasks)

    def labelled(self, task: str, split: str) -> list[tuple[str, str]]:
        # The shipped Hindi model may not learn from these reviews, but it is scored on them.
        is_apart = (self.language, task) == ("hi", "sentiment")
        files = (load_recipe("hi") if is_apart else self._recipe).tasks[task]
        # A recipe names no test file. It lies beside the dev file, with `test` in place of `dev`.
        dev = self.data / files.dev
        beside_dev = dev.with_name(dev.name.replace("dev", split))
        path = self.data / files.train if split == "train" else beside_dev
        rows = read_columns(path, "text", "label")
        return [(text, label.lower()) for text, label in rows]

    @cached_property
    def _recipe(self) -> Recipe:
        recipe = load_recipe(_RECIPES[self.language])
        assert isinstance(recipe, Recipe)
        return recipe

    @cached_property
    def _lines(self) -> list[str]:
        lines = read_lines(self._path(f"corpus/{self.split}.txt.xz"))
        return [line for line in lines if self._is_native(line[:1])]

    def _is_native(self, letters: str) -> bool:
        return bool(regex.fullmatch(_LETTERS[self.language], self.tokeniser.normalise(letters)))

    def _path(self, name: str) -> Path:
        return self.data / self.language / name
