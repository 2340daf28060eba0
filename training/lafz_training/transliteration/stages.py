"""Add a transliterator to a bundle that has its lexicon and n-grams."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from lafz.bundles.components import (
    TO_NATIVE,
    TO_ROMAN,
    TRANSLITERATION_RANKER,
    TRANSLITERATION_TABLES,
    Symbols,
    TransliterationConfig,
    TransliterationTables,
    transducer_files,
)
from lafz.bundles.lexicon import Mark
from lafz.bundles.manifest import Scores
from lafz_training.data.romanised import Romanisation, Romanised, Sentence
from lafz_training.export.bundling import in_float32
from lafz_training.export.draft import Draft
from lafz_training.export.small_networks import export_encoder, export_step
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.recipe import TransliterationRecipe
from lafz_training.toolkit import Components, transliteration
from lafz_training.toolkit.transliteration import Capitals
from lafz_training.transliteration.examples import Sighted, prepare_examples, read_sentences
from lafz_training.transliteration.tables import make_tables
from lafz_training.transliteration.transducers import (
    choices_of,
    new_transducer,
    symbols_of,
    train_transducer,
)
from lafz_training.transliteration.word_alignment import WordAligner

_CONTEXT_WEIGHTS = (0.2, 0.35, 0.5)
_LATIN_WORD = re.compile("[A-Za-z]+")
_MOST_NAMES = 600
_ONE_IN = 5  # of the dev words and sentences is kept from the ranker, for the scores


def add_transliterator(
    draft: Draft, recipe: TransliterationRecipe, data: Romanised, seed: int, work: Path
) -> None:
    """Train and add a transliterator. A run whose checkpoints are in `work` is resumed."""
    sighted, symbols = read_sentences(data, recipe.most_labels, seed), {}
    to_native, to_roman = prepare_examples(data, sighted.sightings, recipe.most_labels, seed)
    for direction, settings, aligned in (
        (TO_NATIVE, recipe.to_native, to_native),
        (TO_ROMAN, recipe.to_roman, to_roman),
    ):
        symbols[direction] = symbols_of(aligned)
        trained = train_transducer(settings, aligned, seed, work / f"{direction}.npz")
        copy = in_float32(trained, new_transducer(settings, symbols[direction]))
        encoder, step = (draft.folder / name for name in transducer_files(direction))
        export_encoder(copy, encoder)
        export_step(copy, choices_of(aligned, symbols[direction]), step)
    _add_tables(draft, recipe, data, sighted, symbols, seed)


def refit_tables(draft: Draft, recipe: TransliterationRecipe, data: Romanised, seed: int) -> None:
    """Keep the two transducers, and make the tables and the ranker anew."""
    old = TransliterationTables.model_validate_json(draft.seal().text(TRANSLITERATION_TABLES))
    sighted = read_sentences(data, recipe.most_labels, seed)
    _add_tables(draft, recipe, data, sighted, old.symbols, seed)


def _add_tables(
    draft: Draft,
    recipe: TransliterationRecipe,
    data: Romanised,
    sighted: Sighted,
    symbols: dict[str, Symbols],
    seed: int,
) -> None:
    tables = make_tables(Components(draft.seal()), recipe, data, sighted, symbols)
    draft.write_text(TRANSLITERATION_TABLES, tables.model_dump_json())
    _add_ranker(draft, recipe, data, sighted.aligner, seed)
    draft.set_scores(draft.manifest.scores | _scores(Components(draft.seal()), data))


def _add_ranker(
    draft: Draft, recipe: TransliterationRecipe, data: Romanised, aligner: WordAligner, seed: int
) -> None:
    """Fit the ranker on dev words, since the network and the tables have memorised the others."""
    sentences = [one for index, one in enumerate(data.dev_sentences) if index % _ONE_IN]
    cases: Counter[tuple[transliteration.Typed, str]] = Counter()
    for one in sentences:
        written = _LATIN_WORD.findall(one.text)
        capitals = {w.lower(): Capitals.of(w, index == 0) for index, w in enumerate(written)}
        for roman, native in aligner(one.roman, one.native):
            typed = transliteration.Typed(
                roman.replace(" ", ""), capitals.get(roman, Capitals.NONE)
            )
            cases[typed, native] += 1
    cases.update((transliteration.Typed(w.roman), w.native) for w in _split(data.dev_words)[0])

    configure = partial(TransliterationConfig, features=[], context_weight=0)
    draft.add_component(configure())
    components = Components(draft.seal())
    cases.update(_capitalised_names(components, seed))
    names, described = transliteration.describe(components, [w for w, _ in cases])
    examples = [
        Example(features, keys.index(truth), count**0.5)
        for ((_, truth), count), (keys, features) in zip(cases.items(), described, strict=True)
        if truth in keys
    ]
    path = draft.folder / TRANSLITERATION_RANKER
    fit_ranker(examples, path, steps=recipe.steps, seed=seed, has_prior=True)

    def error_rate(weight: float) -> float:
        draft.add_component(configure(features=names, context_weight=weight))
        return _word_error_rate(Components(draft.seal()), sentences)

    best = min(_CONTEXT_WEIGHTS, key=error_rate)
    draft.add_component(configure(features=names, context_weight=best))


def _capitalised_names(
    components: Components, seed: int
) -> Iterator[tuple[transliteration.Typed, str]]:
    """The dev sentences have too few names to teach that a capital letter is a sign of one."""
    lexicon, rng = components.vocabulary.lexicon, random.Random(seed)
    names = lexicon.words.take(lexicon.marked(Mark.NAME)[:-1].nonzero()[0])
    names = rng.sample(names, min(len(names), _MOST_NAMES))
    for name, roman in zip(
        names, transliteration.convert(components, "\n".join(names), to_roman=True), strict=True
    ):
        yield transliteration.Typed(roman, rng.choice([Capitals.SENTENCE, Capitals.NAME])), name


def _split(words: Sequence[Romanisation]) -> tuple[list[Romanisation], list[Romanisation]]:
    """Split words between the ranker and the scores. All spellings of a word stay together."""
    natives = sorted({word.native for word in words})
    held_out = set(random.Random(0).sample(natives, 1 + len(natives) // _ONE_IN))
    return [w for w in words if w.native not in held_out], [
        w for w in words if w.native in held_out
    ]


def _word_error_rate(components: Components, sentences: Sequence[Sentence]) -> float:
    written = (
        " ".join(transliteration.convert(components, sentence.text)).split()
        for sentence in sentences
    )
    slips = sum(map(Levenshtein.distance, written, (sentence.native for sentence in sentences)))
    return 100 * slips / max(1, sum(len(sentence.native) for sentence in sentences))


def _scores(components: Components, data: Romanised) -> Scores:
    words = _split(data.dev_words)[1]
    convert, attested = partial(transliteration.convert, components), {w[:2] for w in words}
    natives = sorted({word.native for word in words})
    to_native = [convert(word.roman) == [word.native] for word in words]
    to_roman = [(" ".join(convert(word, to_roman=True)), word) in attested for word in natives]
    scores = {
        "dev_to_native": 100 * float(np.mean(to_native)),
        "dev_to_roman": 100 * float(np.mean(to_roman)),
    }
    if sentences := data.dev_sentences[::_ONE_IN]:
        scores["dev_word_error_rate"] = _word_error_rate(components, sentences)
    return scores
