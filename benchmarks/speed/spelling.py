"""Words a second, in process, on running text with a tenth of its words misspelt."""

import gc
import time
from collections.abc import Iterator, Sequence

from benchmarks.accuracy import spelling
from benchmarks.accuracy.material import Material
from benchmarks.speed.serving import Row
from benchmarks.speed.texts import misspelt_lines
from lafz.engine.engine import Engine
from lafz.jobs.spelling.candidates.similar_words import offered_rows
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.spelling.schema import SpellcheckRequest

_CHARACTERS = 5000
_ROUNDS = 4  # the checkers take turns, so that a slow spell of the machine falls on all


def against_peers(engine: Engine, materials: Sequence[Material]) -> Iterator[Row]:
    yield [
        "Language",
        "Checker",
        "Words a second",
        "Lafz without context, times as fast",
        "With it",
    ]
    for material in materials:
        model = engine.model_for(request := SpellcheckRequest(text="", language=material.language))
        lexicon = model.components.vocabulary.lexicon
        words = {lexicon.words[row]: max(1, lexicon.counts[row]) for row in offered_rows(lexicon)}
        # Each checker has its own engine, so that neither gains from the other's cache of CNNvecs.
        other_engine = Engine(engine.settings, defer=True)
        other = other_engine.model_for(request)
        other.answerer(SPELLCHECK)
        checkers = {
            "Lafz without context": spelling.lafz(other_engine, other, context=False),
            "Lafz": spelling.lafz(engine, model),
        }
        for verbosity, check in spelling.symspell_of(words, material.script).items():
            checkers[f"symspellpy, `{verbosity}`"] = check
        gc.freeze()  # or each collection would walk the peer's dictionary
        if material.language in spelling.HUNSPELL_DICTIONARIES:
            checkers["Hunspell"] = spelling.hunspell(material)
        lines = misspelt_lines(material, _ROUNDS * _CHARACTERS)
        seconds = dict.fromkeys(checkers, 0.0)
        for text in ("\n".join(lines[turn::_ROUNDS]) for turn in range(_ROUNDS)):
            material.tokeniser(text)  # all share its cache, which none should pay to fill
            for name, check in checkers.items():
                started = time.perf_counter()
                check(text)
                seconds[name] += time.perf_counter() - started
        count, lafz_seconds = sum(len(line.split()) for line in lines), list(seconds.values())[:2]
        for name, taken in seconds.items():
            ratios = [
                "" if name.startswith("Lafz") else f"{taken / ours:.1f}" for ours in lafz_seconds
            ]
            yield [material.language, name, f"{count / taken:,.0f}", *ratios]
