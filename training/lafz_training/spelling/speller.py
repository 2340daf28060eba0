"""Add a spell checker to a bundle that holds its language model and lexicon."""

import json
import random

from lafz.bundles.lexicon import Lexicon
from lafz.bundles.manifest import EDIT_RULES, RANKER, Scores, Spelling
from lafz.jobs.spelling.candidates import CandidateFinder
from lafz.jobs.spelling.checker import SpellChecker
from lafz.jobs.spelling.doubts import DoubtFinder
from lafz.jobs.spelling.features import Describer
from lafz.jobs.spelling.outlines import Outliner
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Runtime
from lafz.text.edits import EditRules
from lafz.text.forms import normalise
from lafz.text.tokens import tokenise
from lafz_training.data.misspeller import Misspeller
from lafz_training.data.spelling_pairs import Pair, learn_rules
from lafz_training.data.typing_errors import outline_sounds
from lafz_training.export.draft import Draft
from lafz_training.export.graphs import export_graph
from lafz_training.materials import Materials
from lafz_training.recipe import Recipe
from lafz_training.spelling.examples import ExampleMaker, running_words
from lafz_training.spelling.ranking import train_ranker
from lafz_training.spelling.tuning import tune

_LEAST_TRUSTED_COUNT = 5
_ERRORS_FOR_RULES = 10  # times the ranker's examples of one kind
_SIGHTINGS_OF_A_GENERATED_RULE = 3
_MOST_DEV_PAIRS = 1500


def add_speller(draft: Draft, recipe: Recipe, materials: Materials) -> Scores:
    rng = random.Random(recipe.seed)
    bundle, runtime, vocabulary = draft.seal(), Runtime(), materials.vocabulary
    network, lexicon = Cocnn(bundle, runtime, CnnvecCache()), Lexicon.read(bundle)
    sounds = outline_sounds(vocabulary.script, vocabulary.alphabet.characters)
    outliner = Outliner(sounds)
    trusted_count = max(
        _LEAST_TRUSTED_COUNT,
        round(recipe.spelling.trusted_per_million * lexicon.counts.sum() / 1e6),
    )
    error_models = _error_models(materials, _ERRORS_FOR_RULES * recipe.spelling.examples, rng)
    draft.write_text(EDIT_RULES, json.dumps(error_models, ensure_ascii=False))

    maker = ExampleMaker(
        materials,
        CandidateFinder(network, lexicon, outliner),
        Describer(lexicon, outliner, error_models, trusted_count),
    )
    dev_pairs = rng.sample(materials.dev_pairs, min(len(materials.dev_pairs), _MOST_DEV_PAIRS))
    examples = maker.training(recipe.spelling, rng)
    ranker = train_ranker(examples, list(maker.describe(dev_pairs, 1.0)), recipe)
    samples = [{"features": examples[0].features[:1]}, {"features": examples[-1].features}]
    export_graph(ranker, ranker.logits, samples, draft.folder / RANKER)

    untuned = Spelling(
        trusted_count=trusted_count,
        sounds=sounds,
        features=maker.features,
        context_weights=(0, 0),
        flag_above=1,
        apply_above=1,
    )
    finder = DoubtFinder(draft.seal(), untuned, network, lexicon, runtime)
    spelling = tune(untuned, finder, materials, recipe.spelling, rng)
    draft.update(spelling=spelling, jobs=[*draft.manifest.jobs, "spellcheck"])
    return _scores(SpellChecker(finder, spelling, lexicon), dev_pairs) if dev_pairs else {}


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
    for wrong, right in pairs:
        for error in checker.check(
            wrong, tokenise(wrong), method="hybrid", top_k=1, known_words=[], allow_offensive=False
        )[:1]:
            is_right = [normalise(suggestion.word) for suggestion in error.suggestions] == [right]
            first += is_right
            rightly += error.applied and is_right
            wrongly += error.applied and not is_right
    counts = {"top1": first, "rightly_applied": rightly, "wrongly_applied": wrongly}
    return {f"dev_spelling_{name}": 100 * count / len(pairs) for name, count in counts.items()}
