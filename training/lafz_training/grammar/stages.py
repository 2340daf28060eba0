"""Add the grammar tagger to a bundle."""

import hashlib
import random
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import SHIPPED, Bundle, read_bundle
from lafz.bundles.grammar import SPELLINGS, TAGGER, GrammarConfig, WordForms
from lafz.bundles.lexicon import Lexicon, Mark
from lafz.languages import agreement_rules
from lafz.text.tokens import LINE_START, keys_of
from lafz_training.checkpoint import Checkpoint
from lafz_training.data.corpus import Corpus, build_corpus, corpus_lines, joined, read_corpus
from lafz_training.data.files import DataError, read_columns
from lafz_training.data.templates import Templates
from lafz_training.export.draft import Draft
from lafz_training.export.graphs import export_graph
from lafz_training.export.restoring import stored_weights
from lafz_training.grammar.batches import Batches
from lafz_training.grammar.calibration import Rows, calibrate
from lafz_training.grammar.words import Words
from lafz_training.loop import train
from lafz_training.networks.tagger import GrammarTagger
from lafz_training.recipe import GrammarRecipe
from lafz_training.toolkit import Components, transliterate
from lafz_training.toolkit.spelling import Tagger

_TOKENS_PER_STEP = 3072
_STEPS_PER_CHECKPOINT = 500
_NEVER_SUGGESTED = Mark.MISSPELT | Mark.ENGLISH


def add_grammar(draft: Draft, recipe: GrammarRecipe, data: Path, seed: int, work: Path) -> None:
    bundle = draft.seal()
    if not (rules := agreement_rules(language := bundle.manifest.language)):
        raise DataError(f"[grammar] needs a grammar.toml in the folder of the language {language}.")
    lexicon, (corpus, repeats) = Lexicon.read(bundle), _corpus(recipe, data, bundle, seed)
    words = Words(corpus, rules, {key for key in corpus.keys if lexicon.has(key, _NEVER_SUGGESTED)})
    batches = Batches(words, repeats, _TOKENS_PER_STEP, seed)
    model = _trained(recipe, words, batches, seed, work / "grammar.npz")
    samples = [{k: v for k, v in batches[step].items() if k != "is_form"} for step in range(4)]
    export_graph(model, model.logits, samples, draft.folder / TAGGER)

    table = WordForms(
        np.array(list(words.rows.values()), np.int32),
        words.describe(np.arange(len(words.words), dtype=np.int32)).astype(np.int16),
        words.forms,
        words.changes,
        np.zeros(words.forms.shape, np.float16),
    )
    table.write(draft.folder)
    draft.write_text(SPELLINGS, "\n".join(words.rows))
    draft.add_component(
        GrammarConfig(
            postpositions=rules.postpositions.split(),
            conjunctions=rules.conjunctions.split(),
            ergative=rules.ergative.split(),
        )
    )
    clean = read_corpus([data / path for path in recipe.clean_text], bundle.tokeniser)
    edits = [pair for path in recipe.edits for pair in _edits(data / path, bundle, words)]
    tagger, clean_rows = Tagger(Components(draft.seal())), words.encode(clean.keys)[clean.stream]
    biases, scores = calibrate(tagger, words, rules, clean_rows, edits, recipe.flags_per_1000, seed)
    table._replace(biases=biases).write(draft.folder)
    draft.set_scores(draft.manifest.scores | scores)


def _corpus(
    recipe: GrammarRecipe, data: Path, bundle: Bundle, seed: int
) -> tuple[Corpus, NDArray[np.float64]]:
    """Return the corpus, and how often to read each of its tokens."""
    texts = [(corpus_lines([data / path]), times) for path, times in recipe.corpus.items()]
    for path in recipe.edits:
        texts.append(((right for (right,) in read_columns(data / path, "right")), 1))
    if written := recipe.written:
        templates = Templates.for_grammar(written.templates)
        lines = [post.text for post in templates.sample(written.count, random.Random(seed))]
        for to in written.transliterate:
            lines = transliterate(lines, to, bundle)
        texts.append((iter(lines), written.times))
    parts = [build_corpus(lines, bundle.tokeniser) for lines, _ in texts]
    repeats = np.repeat([times for _, times in texts], [len(part.stream) for part in parts])
    return joined([(part, 1) for part in parts]), repeats.astype(float)


def _edits(path: Path, bundle: Bundle, words: Words) -> Iterator[tuple[Rows, Rows]]:
    """Yield the sentences that people corrected, if their words still line up."""
    for pair in read_columns(path, "wrong", "right"):
        typed, meant = ([*keys_of(bundle.tokeniser(text)), LINE_START] for text in pair)
        if len(typed) == len(meant):
            yield words.encode(typed), words.encode(meant)


def _trained(
    recipe: GrammarRecipe, words: Words, batches: Batches, seed: int, checkpoint: Path
) -> GrammarTagger:
    keras.utils.set_random_seed(seed)
    model = GrammarTagger(words.id_count, recipe.width, recipe.depth)
    model(batches[0])  # a first call makes Keras create the weights
    if recipe.start_from:
        stored = stored_weights(read_bundle(SHIPPED / recipe.start_from), [TAGGER])
        for weight in model.weights:
            values = stored[weight.path]
            if weight is model.table:
                values = np.vstack([values[: words.shared_ids], weight.numpy()[words.shared_ids :]])
            weight.assign(values)
    settings = recipe.model_dump(exclude={"flags_per_1000", "clean_text"})
    digest = hashlib.sha256(words.stream.tobytes() + words.forms.tobytes()).hexdigest()
    train(
        model,
        batches.__getitem__,
        dict,
        title="grammar",
        steps=recipe.steps,
        optimiser=recipe.optimiser,
        checkpoint=Checkpoint(checkpoint, {"grammar": settings, "corpus": digest}),
        checkpoint_every=_STEPS_PER_CHECKPOINT,
    )
    return model
