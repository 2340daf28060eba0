"""python -m benchmarks.roman_bengali --data data: keys saved by Lafz and by KenLM.

Both learn from the text of the recipe bn-Latn, and type the Roman side of the transliteration
sentences.
"""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from benchmarks.accuracy import next_word
from benchmarks.accuracy.material import Material
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz_training.recipe import Recipe
from lafz_training.recipe_files import load_recipe

LANGUAGE = "bn-Latn"

_LONGEST_MESSAGE = 40  # words


class _RomanBengali(Material):
    @property
    def script(self) -> str:
        return "Latin"

    def messages(self) -> list[list[str]]:
        rows = Material(self.data, "bn", self.split).romanised("sentences", self.split)
        return [words[:_LONGEST_MESSAGE] for roman, _ in rows if (words := self.words(roman))]

    @cached_property
    def _recipe(self) -> Recipe:
        recipe = load_recipe(LANGUAGE)
        assert isinstance(recipe, Recipe)
        return recipe


def main(
    data: Annotated[Path, Option(help="Laid out as for training, with the test files.")],
    split: Literal["test", "dev"] = "test",
) -> None:
    material = _RomanBengali(data, LANGUAGE, split)
    model = Engine(Settings()).model_for(PredictNextRequest(language=LANGUAGE))
    systems: dict[str, next_word.Predict] = {
        "Lafz": next_word.lafz(model, fuzzy=True),
        "KenLM": next_word.Kenlm(material, material.corpus),
    }
    for name, predict in systems.items():
        print(name, *next_word.score_keys(predict, material).values())


if __name__ == "__main__":
    typer.run(main)
