"""A transliterator's tables: what people typed, chat, names, English and the sibling script."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lafz.bundles.components import Symbols, TransliterationTables
from lafz.bundles.lexicon import Mark
from lafz.languages import letter_names, romanisation_of
from lafz.text.letter_stream import roman_key
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import tokeniser_for
from lafz_training.data.files import read_columns
from lafz_training.data.romanised import Romanised
from lafz_training.data.templates import WRITTEN
from lafz_training.recipe import TransliterationRecipe
from lafz_training.toolkit import Components
from lafz_training.transliteration.english import english_spellings
from lafz_training.transliteration.examples import Sighted

NAMES = WRITTEN / "names.tsv"

_FEWEST_SIGHTINGS = 2
_LIFT_OF_A_PHRASE = 3.0  # the log of how much likelier its second word is after its first


def make_tables(
    model: Components,
    recipe: TransliterationRecipe,
    data: Romanised,
    sighted: Sighted,
    symbols: dict[str, Symbols],
) -> TransliterationTables:
    chat: dict[str, list[str]] = {}
    for roman, native, _ in data.chat:
        chat.setdefault(roman, []).append(native)
    name_files = [NAMES, data.folder / recipe.places] if recipe.places else []
    return TransliterationTables(
        symbols=symbols,
        sightings=_nested(sighted.sightings),
        chat=chat,
        usual={native: roman for roman, native, _ in reversed(data.chat)},
        joins=sighted.joins,
        letter_names=letter_names(model.manifest.language),
        english=_english(model, recipe, data.folder),
        names=_names(model, name_files),
        from_sibling=_from_sibling(model, recipe, data.folder),
    )


def _nested(counts: Counter[tuple[str, str]]) -> dict[str, dict[str, int]]:
    nested: dict[str, dict[str, int]] = {}
    for (typed, meant), count in sorted(counts.items()):
        nested.setdefault(typed, {})[meant] = count
    return nested


def _key(model: Components, text: str) -> str:
    """Return "" unless the text is one or two words of the model's script."""
    words = list(map(model.tokeniser.normalise, text.split()))
    is_plain = len(words) <= 2 and all(is_word_in(word, model.manifest.script) for word in words)
    return " ".join(words) if is_plain else ""


def _names(model: Components, paths: Iterable[Path]) -> dict[str, list[str]]:
    """A name that an earlier file has keeps that file's spelling."""
    names: dict[str, list[str]] = {}
    for path in paths:
        for roman, native in read_columns(path, "roman", model.manifest.language, allow_gaps=True):
            name, key = roman_key(roman.lower()), _key(model, native)
            # A table of places often adds a word such as "district", which nobody typed.
            if name.isalpha() and key and (" " not in key or path == NAMES):
                names.setdefault(name, [key])
    return names


def _english(
    model: Components, recipe: TransliterationRecipe, folder: Path
) -> dict[str, tuple[float, list[str]]]:
    if not (recipe.pronunciations and recipe.english_counts):
        return {}
    vocabulary, lexicon = model.vocabulary, model.vocabulary.lexicon
    sound = ~lexicon.marked(Mark.MISSPELT)
    counts = (
        (word, round(vocabulary.frequency(row)))
        for row, word in enumerate(lexicon.words)
        if sound[row]
    )

    def is_a_phrase(first: str, last: str) -> bool:
        return bool(
            model.ngrams.lifts(np.array([vocabulary.ids([first, last])]))[0] > _LIFT_OF_A_PHRASE
        )

    return english_spellings(
        model.manifest.language,
        folder / recipe.pronunciations,
        folder / recipe.english_counts,
        {word: count for word, count in counts if count >= _FEWEST_SIGHTINGS},
        is_a_phrase,
    )


def _from_sibling(
    model: Components, recipe: TransliterationRecipe, folder: Path
) -> dict[str, dict[str, int]]:
    language = model.manifest.language
    if not (recipe.sibling_words and (sibling := romanisation_of(language).sibling)):
        return {}
    rows = read_columns(folder / recipe.sibling_words, sibling, language, "count")
    counts, normalise = Counter[tuple[str, str]](), tokeniser_for(sibling).normalise
    for theirs, own, count in [
        *rows,
        *((*pair, "1") for pair in read_columns(NAMES, sibling, language)),
    ]:
        if " " not in theirs and (key := _key(model, own)):
            counts[normalise(theirs), key] += int(count)
    return _nested(counts)
