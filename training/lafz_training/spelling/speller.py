"""Add a spell checker to a bundle that holds its language model, lexicon and n-grams."""

import json
import random

from lafz.bundles.manifest import CONFUSIONS, CONTEXT_RANKER, EDIT_RULES, RANKER, Scores, Spelling
from lafz.jobs.parts import Parts
from lafz.jobs.ranking import RankerGraph, stack
from lafz.jobs.spelling.candidates import AS_TYPED, CandidateFinder
from lafz.jobs.spelling.checker import Checking, SpellChecker
from lafz.jobs.spelling.edit_costs import EditCosts
from lafz.jobs.spelling.features import Describer
from lafz.jobs.spelling.judges import verdict
from lafz.jobs.spelling.outlines import Outliner
from lafz.runtime.graphs import Graph, Runtime
from lafz.text.edits import EditRules
from lafz.text.forms import normalise
from lafz.text.tokens import tokenise
from lafz_training.data.misspeller import Misspeller
from lafz_training.data.spelling_pairs import Pair, learn_rules
from lafz_training.data.typing_errors import outline_sounds
from lafz_training.export.draft import Draft
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.materials import Materials
from lafz_training.recipe import Recipe
from lafz_training.spelling.cases import CaseMaker
from lafz_training.spelling.confusions import find_confusions
from lafz_training.spelling.examples import ExampleMaker, running_words
from lafz_training.spelling.thresholds import thresholds

_LEAST_TRUSTED_COUNT = 5
_ERRORS_FOR_RULES = 10  # times the ranker's examples of one kind
_SIGHTINGS_OF_A_GENERATED_RULE = 3
_CASES_FOR_EACH_STEP = 25  # ten passes; after more, the context ranker learns its cases by heart
_MOST_DEV_PAIRS = 1500


def add_speller(draft: Draft, parts: Parts, recipe: Recipe, materials: Materials) -> Scores:
    rng = random.Random(recipe.seed)
    spelling = add_word_ranker(draft, parts, recipe, materials, rng)
    spelling = add_context_ranker(draft, parts, spelling, recipe, materials, rng)
    draft.add_job("spellcheck", spelling=spelling)
    dev_pairs = rng.sample(materials.dev_pairs, min(len(materials.dev_pairs), _MOST_DEV_PAIRS))
    return _scores(parts.checker(spelling), dev_pairs) if dev_pairs else {}


def add_word_ranker(
    draft: Draft, parts: Parts, recipe: Recipe, materials: Materials, rng: random.Random
) -> Spelling:
    settings, vocabulary, lexicon = recipe.spelling, materials.vocabulary, parts.lexicon
    sounds = outline_sounds(vocabulary.script, vocabulary.alphabet.characters)
    outliner = Outliner(sounds)
    trusted_count = max(
        _LEAST_TRUSTED_COUNT, round(settings.trusted_per_million * lexicon.counts.sum() / 1e6)
    )
    error_models = _error_models(materials, _ERRORS_FOR_RULES * settings.examples, rng)
    describer = Describer(lexicon, outliner, EditCosts(error_models), trusted_count)
    confusions = find_confusions(describer, settings.error_rate)
    draft.write_text(EDIT_RULES, json.dumps(error_models, ensure_ascii=False))
    draft.write_text(CONFUSIONS, json.dumps(confusions, ensure_ascii=False))

    finder = CandidateFinder(parts.network, lexicon, outliner)
    maker = ExampleMaker(materials, finder, describer, error_models)
    examples = maker.training(settings, rng)
    fit_ranker(examples, draft.folder / RANKER, steps=settings.steps, seed=recipe.seed)
    parts.bundle = draft.seal()
    return Spelling(
        trusted_count=trusted_count,
        sounds=sounds,
        features=maker.features,
        flag_above=1,
        apply_above=1,
    )


def add_context_ranker(
    draft: Draft,
    parts: Parts,
    spelling: Spelling,
    recipe: Recipe,
    materials: Materials,
    rng: random.Random,
) -> Spelling:
    finder = parts.doubt_finder(spelling)
    maker = CaseMaker(materials, recipe.spelling, finder, parts.hearings())
    running = maker.running(rng)
    cases = running + maker.alone(rng)
    features, path = list(cases[0].hearing.columns), draft.folder / CONTEXT_RANKER
    examples = [Example(stack(c.hearing.columns, features), c.heard_truth, c.weight) for c in cases]
    steps = min(recipe.spelling.steps, 1 + len(examples) // _CASES_FOR_EACH_STEP)
    fit_ranker(examples, path, steps=steps, seed=recipe.seed, has_prior=True)
    parts.bundle = draft.seal()

    ranker = RankerGraph(Graph(path, Runtime()), features)
    needless = [case for case in running if case.truth == AS_TYPED]
    verdicts = [verdict(case.hearing, ranker.logits(case.hearing.columns)) for case in needless]
    limits = thresholds(verdicts, round(1 / needless[0].weight) if needless else 0, recipe.spelling)
    return spelling.model_copy(update={"context_features": features, **limits})


def _error_models(materials: Materials, errors: int, rng: random.Random) -> dict[str, EditRules]:
    # Without the learned rules, which would carry each real pair into its own features.
    misspeller = Misspeller(materials.vocabulary.script)
    words = rng.choices(sorted(set(running_words(materials))), k=errors)
    generated = [Pair(misspeller.misspell(word, rng), word) for word in words]
    return {
        "observed": learn_rules(materials.pairs, 1),
        "generated": learn_rules(generated, _SIGHTINGS_OF_A_GENERATED_RULE),
    }


def _scores(checker: SpellChecker, pairs: list[Pair]) -> Scores:
    first = rightly = wrongly = 0
    checked = checker.check([Checking(wrong, tokenise(wrong), top_k=1) for wrong, _ in pairs])
    for errors, (_, right) in zip(checked, pairs, strict=True):
        for error in errors[:1]:
            is_right = [normalise(suggestion.word) for suggestion in error.suggestions] == [right]
            first += is_right
            rightly += error.applied and is_right
            wrongly += error.applied and not is_right
    counts = {"top1": first, "rightly_applied": rightly, "wrongly_applied": wrongly}
    return {f"dev_spelling_{name}": 100 * count / len(pairs) for name, count in counts.items()}
