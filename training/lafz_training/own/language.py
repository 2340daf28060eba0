"""From a folder of text files to a recipe that suits its size, with a part held out as dev."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lafz.errors import describe_faults
from lafz_training.data.corpus import corpus_lines
from lafz_training.data.files import DataError
from lafz_training.recipe import Recipe
from lafz_training.recipe_files import RecipeError, read_layers

MIN_WORDS = 10_000
TRAIN, DEV = "train.txt", "dev.txt"

_DEV_SHARE = 0.1
_MAX_DEV_WORDS = 100_000
_WORDS_PER_PASSAGE = 200
_WORDS_TO_READ = 2_000_000  # a smaller corpus is read several times
_MAX_EPOCHS = 4  # after more, the network learns a small corpus by heart


def prepare_language(
    folder: Path, language: str, name: str, epochs: float | None, change: str | None, work: Path
) -> Recipe:
    """Writes the training and the dev text into `work`, which is then the recipe's data folder."""
    if work.resolve().is_relative_to(folder.resolve()):
        raise DataError(f"--work lies in {folder}, so its files would be read as text; move it.")
    sizes = {passage: _count_words(passage) for passage in _passages(corpus_lines([folder]))}
    if (words := sum(sizes.values())) < MIN_WORDS:
        raise DataError(
            f"{folder} has too little text: {words:,} words. "
            f"A model needs {MIN_WORDS:,}, and a useful one hundreds of thousands."
        )
    capacity, dev = min(_DEV_SHARE * words, _MAX_DEV_WORDS), set()
    for passage in sorted(sizes, key=lambda text: hashlib.sha256(text.encode()).digest()):
        if capacity > 0:
            capacity -= sizes[passage]
            dev.add(passage)
    recipe = _recipe({"name": name, "language": language}, words, epochs, change)
    work.mkdir(parents=True, exist_ok=True)
    for file, is_dev in ((TRAIN, False), (DEV, True)):
        chosen = (passage for passage in sizes if (passage in dev) == is_dev)
        (work / file).write_text("\n\n".join(chosen), "utf-8")
    return recipe


def _recipe(names: dict[str, Any], words: int, epochs: float | None, change: str | None) -> Recipe:
    table = read_layers("parts/own-language", change) | names
    table["data"] = table.get("data", {}) | {"corpus": [TRAIN], "dev": DEV}
    passes = min(_MAX_EPOCHS, max(1, round(_WORDS_TO_READ / words)))
    table["training"]["epochs"] = epochs or table["training"].get("epochs", passes)
    try:
        return Recipe.model_validate(table)
    except ValidationError as error:
        raise RecipeError(f"{change}: {describe_faults(error.errors())}.") from None


def _passages(lines: Iterable[str]) -> Iterator[str]:
    """Runs of lines of about one size. A longer line is cut, so a one-line book splits too."""
    passage: list[str] = []
    size = 0
    for line in lines:
        words = line.split()
        for first in range(0, len(words), 2 * _WORDS_PER_PASSAGE):
            piece = words[first : first + 2 * _WORDS_PER_PASSAGE]
            passage.append(" ".join(piece))
            if (size := size + len(piece)) >= _WORDS_PER_PASSAGE:
                yield "\n".join(passage)
                passage, size = [], 0
    if passage:
        yield "\n".join(passage)


def _count_words(passage: str) -> int:
    return sum(any(map(str.isalpha, chunk)) for chunk in passage.split())
