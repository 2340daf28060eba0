"""Everything that follows the language model, for a new bundle or for one that exists."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lafz.bundles.bundle import Bundle, read_bundle, verify
from lafz.bundles.components import LEXICON, OFFENSIVE_WORDS
from lafz.bundles.lexicon import Entry, Lexicon
from lafz.bundles.manifest import Manifest
from lafz_training.bert.dataset import BertDataset
from lafz_training.bert.recipe import BertRecipe
from lafz_training.data.labelled import LabelledTask, read_task
from lafz_training.data.more_labelled import with_more_texts
from lafz_training.data.romanised import read_romanised
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.dataset import Dataset
from lafz_training.export.bundling import add_classifiers
from lafz_training.export.draft import Draft, check_destination, drafting, recorded_settings
from lafz_training.export.networks import export_classifier, export_language_model
from lafz_training.export.restoring import restore_language_model
from lafz_training.fine_tuning import fine_tune
from lafz_training.fitting.blending import add_blends
from lafz_training.fitting.next_word import add_next_word
from lafz_training.grammar.stages import add_grammar
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Part, Recipe
from lafz_training.recipe_files import RecipeError
from lafz_training.recipe_migrations import migrated
from lafz_training.spelling.fixes import add_safe_fixes
from lafz_training.spelling.speller import add_speller
from lafz_training.toolkit import Components
from lafz_training.transliteration.stages import add_transliterator, refit_tables

_SECTIONS = {
    Part.WORDS: {"ngrams", "spelling", "fixes"},
    Part.FIXES: {"fixes"},
    Part.TRANSLITERATION_TABLES: {"transliteration"},
    Part.GRAMMAR: {"grammar"},
    Part.TRANSLITERATOR: {"transliteration"},
}
_DATA_OF_THE_NETWORKS = {"corpus", "dev", "extra_text", "chat_repeats", "spelling_pairs"}


def write_lexicon(draft: Draft, dataset: Dataset) -> None:
    draft.write_table(LEXICON, Entry._fields, dataset.lexicon)
    draft.write_text(OFFENSIVE_WORDS, "\n".join(dataset.offensive))


def add_parts(
    draft: Draft,
    recipe: Recipe,
    dataset: Dataset,
    pretrained: LanguageModel,
    vocabulary: Vocabulary,
    work: Path,
    parts: Collection[Part] = tuple(Part),
) -> None:
    """Train and add the named parts. A run whose checkpoints are in `work` is resumed."""
    if Part.WORDS in parts:
        scores = add_next_word(draft, recipe, dataset)
        draft.set_scores(draft.manifest.scores | scores)
    if Part.WORDS in parts and recipe.spelling.enabled:
        add_speller(draft, recipe, dataset)
    if (Part.WORDS in parts or Part.FIXES in parts) and recipe.spelling.enabled:
        scores = add_safe_fixes(draft, dataset, recipe.seed)
        draft.set_scores(draft.manifest.scores | scores)
    if Part.TRANSLITERATOR in parts and recipe.transliteration and dataset.romanised:
        add_transliterator(draft, recipe.transliteration, dataset.romanised, recipe.seed, work)
    elif Part.TRANSLITERATION_TABLES in parts and recipe.transliteration and dataset.romanised:
        refit_tables(draft, recipe.transliteration, dataset.romanised, recipe.seed)
    if Part.GRAMMAR in parts and recipe.grammar:
        add_grammar(draft, recipe.grammar, dataset.folder, recipe.seed, work)
    if Part.CLASSIFIERS in parts:
        _add_classifiers(draft, recipe, dataset.tasks, pretrained, vocabulary, work)


def _add_classifiers(
    draft: Draft,
    recipe: Recipe,
    tasks: Mapping[str, LabelledTask],
    pretrained: LanguageModel,
    vocabulary: Vocabulary,
    work: Path,
) -> None:
    def make_classifier(task: LabelledTask, checkpoint: Path, graph: Path) -> None:
        trained = fine_tune(recipe, vocabulary, pretrained, task, checkpoint)
        export_classifier(trained, vocabulary, graph)

    add_classifiers(draft, recipe, tasks, work, make_classifier)


def refit_apart(
    recipe: Recipe,
    data: Path,
    folder: Path,
    work: Path,
    parts: Collection[Part],
    names: Collection[str],
) -> Manifest:
    """Make anew the parts that need no lexicon built. `names` are the tasks to train."""
    old = read_bundle(folder)
    tasks, count = {}, Lexicon.read(old).count
    if Part.CLASSIFIERS in parts:
        tasks = {name: read_task(recipe.tasks[name], data, old.tokeniser, count) for name in names}
    with _refitting(old, recipe, parts, tasks) as draft:
        if Part.TRANSLITERATION_TABLES in parts and (settings := recipe.transliteration):
            romanised = read_romanised(
                settings, data, recipe.language, old.manifest.script, old.tokeniser
            )
            refit_tables(draft, settings, romanised, recipe.seed)
        if Part.GRAMMAR in parts and recipe.grammar:
            add_grammar(draft, recipe.grammar, data, recipe.seed, work)
        if tasks:
            _, vocabulary, model = restore_language_model(old)
            _add_classifiers(draft, recipe, tasks, model, vocabulary, work)
    return draft.manifest


def refit(
    recipe: Recipe | BertRecipe,
    dataset: Dataset | BertDataset,
    folder: Path,
    work: Path = Path(),
    parts: Collection[Part] = (),
) -> Manifest:
    """Keeps the language model of the bundle in `folder`, and makes `parts` anew.

    By default it keeps every network, and fits all else. A task that `dataset` lacks is kept.
    """
    old = read_bundle(folder)
    with _refitting(old, recipe, parts or [Part.WORDS], dataset.tasks) as draft:
        if isinstance(recipe, Recipe) and isinstance(dataset, Dataset):
            _, vocabulary, model = restore_language_model(old)
            if not parts or Part.WORDS in parts:
                draft.add_component(export_language_model(model, recipe, vocabulary, draft.folder))
                write_lexicon(draft, dataset)
            add_parts(draft, recipe, dataset, model, vocabulary, work, parts or [Part.WORDS])
        if not parts:
            add_blends(
                draft, recipe, with_more_texts(dataset.tasks, recipe, Components(draft.seal()))
            )
    return draft.manifest


@contextmanager
def _refitting(
    old: Bundle, recipe: Recipe | BertRecipe, parts: Collection[Part], tasks: Collection[str]
) -> Iterator[Draft]:
    verify(old)
    check_destination(old.folder)
    _check_changes(recipe, old.manifest, parts, tasks, old.folder)
    with drafting(old.folder, old.manifest) as draft:
        shutil.copytree(old.folder, draft.folder, dirs_exist_ok=True)
        credits = {"sources": recipe.sources, "licence": recipe.licence}
        draft.update(recipe=recorded_settings(recipe), **credits)
        yield draft


def _check_changes(
    recipe: Recipe | BertRecipe,
    old: Manifest,
    parts: Collection[Part],
    tasks: Collection[str],
    folder: Path,
) -> None:
    settings = recorded_settings(recipe)
    # Read as a recipe, so that a setting that a later release added counts as its default.
    kept = recorded_settings(type(recipe).model_validate(migrated(old.recipe)))
    if isinstance(recipe, Recipe) and Part.WORDS in parts:
        data = settings["data"]
        kept["data"] |= {name: data[name] for name in data if name not in _DATA_OF_THE_NETWORKS}
    if Part.CLASSIFIERS in parts:
        kept["tasks"] |= {name: settings["tasks"][name] for name in tasks}
        if set(tasks) == set(recipe.tasks):
            kept["fine_tuning"] = settings["fine_tuning"]
    free = {"precedence", *(section for part in parts for section in _SECTIONS.get(part, ()))}
    if changed := [name for name in kept if name not in free and kept[name] != settings.get(name)]:
        raise RecipeError(
            f"The networks in {folder} were trained with another {', '.join(changed)}. "
            "Undo the change, name the --part that it belongs to, or train anew with `run`."
        )
