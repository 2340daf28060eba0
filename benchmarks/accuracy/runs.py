"""What is measured for one language: each system on each job."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy import (
    classification,
    context,
    editing,
    next_word,
    spelling,
    transliteration,
)
from benchmarks.accuracy.figures import Figures
from benchmarks.accuracy.material import Material
from benchmarks.accuracy.report import (
    CLASSIFICATION,
    CONTEXT,
    EDITING,
    KEYS,
    LAFZ,
    NEXT_WORD,
    SPELLING,
    TRANSLITERATION,
)
from lafz.engine.engine import Engine
from lafz.jobs.next_word.schema import PredictNextRequest


class Run(NamedTuple):
    job: str
    system: str
    subject: str
    measure: Callable[[], Figures]


def lafz_runs(engine: Engine, material: Material) -> Iterator[Run]:
    language = material.language
    models = [model for model in engine.models if model.language == language]
    model = engine.model_for(PredictNextRequest(language=language))
    check, plain = spelling.lafz(engine, model), cache(spelling.lafz(engine, model, context=False))
    if material.has_edited_text():
        whole = spelling.lafz(engine, model, grammar=True)
        yield Run(EDITING, LAFZ, language, partial(editing.score, whole, material))
    if material.has_messages():
        fuzzy = next_word.lafz(model, fuzzy=True)
        yield Run(KEYS, LAFZ, language, partial(next_word.score_keys, fuzzy, material))
    if material.has_transliteration():
        convert = transliteration.lafz(engine, language)
        yield Run(
            TRANSLITERATION, LAFZ, language, partial(transliteration.score, convert, material)
        )
    predictors = {
        LAFZ: next_word.lafz(model),
        "… network alone": next_word.lafz(model, reranked=False),
    }
    for system, predict in predictors.items():
        yield Run(NEXT_WORD, system, language, partial(next_word.score, predict, material))

    yield Run(
        SPELLING, LAFZ, language, partial(spelling.score, check, material, is_calibrated=True)
    )
    cosine = spelling.lafz(engine, model, "cosine")
    yield Run(SPELLING, "… `cosine`", language, partial(spelling.score_ranking, cosine, material))
    checkers: dict[str, spelling.Check] = {LAFZ: check, "… without context": plain}
    for system, checker in checkers.items():
        yield Run(
            CONTEXT, system, language, partial(context.score, checker, plain, model, material)
        )

    for task in material.tasks():
        subject, score = (
            f"{language} {task}",
            partial(classification.score, material=material, task=task),
        )
        yield Run(
            CLASSIFICATION,
            LAFZ,
            subject,
            partial(score, classification.lafz(engine, language, task)),
        )
        others = {
            "… network alone": classification.branch(engine, language, task, sparse=False),
            "… sparse branch alone": classification.branch(engine, language, task, sparse=True),
        }
        for rival in models if len(models) > 1 else ():
            others[f"… `{rival.name}`"] = classification.lafz(engine, language, task, rival.name)
        for system, classify in others.items():
            yield Run(CLASSIFICATION, system, subject, partial(score, classify, in_full=False))


def peer_runs(material: Material, work: Path) -> Iterator[Run]:
    """List the peers' runs. A peer is built only when its run is measured."""
    language = material.language
    kenlm = partial(next_word.Kenlm, material)
    yield Run(
        NEXT_WORD, "KenLM", language, lambda: next_word.score(kenlm(material.corpus), material)
    )
    if material.has_messages():
        everyday = material.corpus_with_everyday_text
        yield Run(
            KEYS, "KenLM", language, lambda: next_word.score_keys(kenlm(everyday()), material)
        )
    if material.has_transliteration():
        peer = partial(transliteration.Phonetisaurus, material, work)
        yield Run(
            TRANSLITERATION,
            "Phonetisaurus",
            language,
            lambda: transliteration.score(peer(), material),
        )
    spellers = {"SymSpell": spelling.symspell}
    if language in spelling.HUNSPELL_DICTIONARIES:
        spellers["Hunspell"] = spelling.hunspell
    scorers = {SPELLING: spelling.score, EDITING: editing.score}
    for (system, build), (job, score) in product(spellers.items(), scorers.items()):
        if job != EDITING or material.has_edited_text():
            yield Run(job, system, language, partial(_speller, score, build, material))
    for task in material.tasks():
        yield Run(CLASSIFICATION, "TF-IDF", f"{language} {task}", partial(_tf_idf, material, task))


def _speller(
    score: Callable[[spelling.Check, Material], Figures],
    build: Callable[[Material], spelling.Check],
    material: Material,
) -> Figures:
    return score(build(material), material)


def _tf_idf(material: Material, task: str) -> Figures:
    return classification.score(classification.tf_idf(material, task), material, task)
