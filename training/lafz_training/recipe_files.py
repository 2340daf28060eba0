"""Read a recipe from its TOML file, and from the files that it extends."""

import tomllib
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lafz.errors import LafzError, describe_faults
from lafz_training.bert.recipe import BertRecipe
from lafz_training.data.files import read_lines
from lafz_training.detection.recipe import DetectorRecipe
from lafz_training.recipe import Recipe
from lafz_training.recipe_migrations import migrated

RECIPES = Path(__file__).parent / "recipes"


class RecipeError(LafzError):
    """A recipe cannot be used; the message names the file and the cause."""


def built_in_recipes() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def load_recipe(
    source: str | Path, change: str | None = None
) -> Recipe | BertRecipe | DetectorRecipe:
    """`source` is a .toml file or the name of a built-in recipe, and so is `change`.

    What `change` states wins over `source`.
    """
    table = read_layers(str(source), change or None)
    kind = BertRecipe if "encoder" in table else DetectorRecipe if "detect" in table else Recipe
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        path = _locate(str(source), Path())
        raise RecipeError(f"{path}: {describe_faults(error.errors())}.") from None


def read_layers(*sources: str | None) -> dict[str, Any]:
    """The sources' tables as one, in which what a later source states wins."""
    return reduce(_merge, (_read(_locate(s, Path())) for s in sources if s is not None))


def _locate(source: str, folder: Path) -> Path:
    if source.lower().endswith(".toml"):
        return folder / source
    name = next((name for name in built_in_recipes() if name.lower() == source.lower()), source)
    if not (path := RECIPES / f"{name}.toml").is_file():
        names = ", ".join(built_in_recipes())
        raise RecipeError(f"{source} is neither a .toml file nor a built-in recipe ({names}).")
    return path


def _read(path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    if path.resolve() in extended_by:
        raise RecipeError(f"{path} extends itself.")
    try:
        table = tomllib.loads("\n".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise RecipeError(f"{path} is not valid TOML: {error}.") from None
    bases = table.pop("extends", [])
    merged: dict[str, Any] = {}
    for base in bases if isinstance(bases, list) else [bases]:
        inherited = _read(_locate(str(base), path.parent), (*extended_by, path.resolve()))
        merged = _merge(merged, inherited)
    return _merge(merged, migrated(table))


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merge(base[name], value) if both_tables else value
    return merged
