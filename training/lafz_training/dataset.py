"""Everything that a recipe learns from, read before any training so that a bad file stops it."""

import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lafz.bundles.lexicon import Entry
from lafz.languages import listed_lines, spelling_rules
from lafz.text.normal_form import newest_version
from lafz.text.tokeniser import Tokeniser, tokeniser_for
from lafz_training.data.corpus import Corpus, build_corpus, joined, read_corpus, read_dev
from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.errors.misspellings import listed_corrections, mark_misspellings
from lafz_training.data.errors.real_errors import RealErrors, read_real_errors
from lafz_training.data.errors.spacing import run_together
from lafz_training.data.errors.spelling_pairs import Pair, learn_rules, read_pairs
from lafz_training.data.everyday import Everyday, read_everyday
from lafz_training.data.files import read_columns
from lafz_training.data.labelled import LabelledTask, read_task
from lafz_training.data.lexicon import build_lexicon
from lafz_training.data.offensive import offensive_words
from lafz_training.data.romanised import Romanised, read_romanised
from lafz_training.data.vocabulary import Vocabulary, build_vocabulary
from lafz_training.recipe import Recipe

SIGHTINGS_TO_IMITATE = 2


@dataclass(frozen=True)
class Dataset:
    normal_form: int
    tokeniser: Tokeniser
    corpus: Corpus
    network_text: Corpus  # the corpus, with the recipe's extra text
    dev: Corpus
    vocabulary: Vocabulary
    pairs: list[Pair]
    dev_pairs: list[Pair]
    errors: RealErrors
    misspeller: Misspeller
    lexicon: list[Entry]
    offensive: list[str]
    tasks: dict[str, LabelledTask]
    romanised: Romanised | None = None
    everyday: Everyday | None = None
    accepted: frozenset[str] = frozenset()  # the words of the recipe's `accepted_spellings`
    folder: Path = Path()  # of the data


def read_dataset(recipe: Recipe, data: Path, normal_form: int | None = None) -> Dataset:
    """Read a recipe's data, by default in the newest normal form.

    For a refit, pass the bundle's.
    """
    normal_form = normal_form or newest_version(recipe.language)
    files, tokeniser = recipe.data, tokeniser_for(recipe.language, normal_form)
    pairs, dev_pairs = (
        read_pairs(data / files.spelling_pairs, tokeniser) if files.spelling_pairs else ([], [])
    )
    corpus = read_corpus((data / path for path in files.corpus), tokeniser)
    vocabulary = build_vocabulary(corpus.counts, recipe.vocabulary)
    script, count = vocabulary.script, corpus.counts.__getitem__
    dev = read_dev(data / files.dev, tokeniser, script, count)
    rules, listed = spelling_rules(recipe.language), listed_corrections(recipe.language, tokeniser)
    right_words = [*listed.values(), *map(tokeniser.normalise, rules.real_words.split())]
    lexicon = build_lexicon(corpus, script, files, data, tokeniser, right_words)
    spaced = run_together(corpus, lexicon, rules, files.spacing_pairs, data, tokeniser)
    lexicon, corrections = mark_misspellings(lexicon, listed, rules, spaced)
    errors = read_real_errors(
        files, data, partial(tokeniser, count=count), rules, listed, corrections
    )
    words, lists = (entry.word for entry in lexicon), [data / p for p in files.offensive_lists]
    offensive = offensive_words(words, recipe.language, lists, tokeniser)
    return Dataset(
        normal_form,
        tokeniser,
        corpus,
        _with_extra_text(corpus, recipe, data, tokeniser),
        dev,
        vocabulary,
        pairs,
        dev_pairs,
        errors,
        Misspeller(script, tokeniser, learn_rules(pairs, SIGHTINGS_TO_IMITATE)),
        lexicon,
        offensive,
        {name: read_task(task, data, tokeniser, count) for name, task in recipe.tasks.items()},
        read_romanised(recipe.transliteration, data, recipe.language, script, tokeniser)
        if recipe.transliteration
        else None,
        read_everyday(recipe, data, tokeniser, count, set(offensive)),
        frozenset(
            tokeniser.normalise(word)
            for path in recipe.fixes.accepted_spellings
            for (word,) in read_columns(data / path, "word")
        ),
        data,
    )


def _with_extra_text(corpus: Corpus, recipe: Recipe, data: Path, tokeniser: Tokeniser) -> Corpus:
    count, parts = corpus.counts.__getitem__, [(corpus, 1)]
    for path, times in recipe.data.extra_text.items():
        parts.append((read_corpus([data / path], tokeniser, count), times))
    if times := recipe.data.chat_repeats:
        # In a new order each time, or the network would learn which message follows which.
        lines, rng = listed_lines(recipe.language, "chat.txt"), random.Random(recipe.seed)
        shuffled = (line for _ in range(times) for line in rng.sample(lines, len(lines)))
        parts.append((build_corpus(shuffled, tokeniser, count), 1))
    return joined(parts) if len(parts) > 1 else corpus
