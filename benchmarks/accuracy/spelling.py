"""Spelling of single words and of clean text: the service, SymSpell and Hunspell."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from benchmarks.accuracy.figures import Figures, miscalibration, ratio, share
from benchmarks.accuracy.material import WORD, Material
from lafz.engine.engine import Engine
from lafz.engine.model import Model
from lafz.jobs.spelling.findings import SPELLING_RULE, Finding, Suggestion
from lafz.jobs.spelling.schema import Method, SpellcheckRequest
from lafz.languages.rules import every_rule
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import tokeniser_for

Check = Callable[[str], list[Finding]]

HUNSPELL_DICTIONARIES = {"bn": "bn_BD", "hi": "hi_IN"}  # none exists for Roman Urdu

_TOKENISER = tokeniser_for()
_CLEAN_LINES = 400
_RIGHT_SIDES = 500
_SIGHTINGS_FOR_SYMSPELL = 3


def score(check: Check, material: Material, *, is_calibrated: bool = False) -> Figures:
    pairs = material.misspellings()
    found = [(check(wrong)[:1], right) for wrong, right in pairs]
    firsts = [_is_offered(errors, right, 1) for errors, right in found]
    applied = [any(error.applied for error in errors) for errors, _ in found]
    clean = [(check(line), len(WORD.findall(line))) for line in material.lines(_CLEAN_LINES)]
    figures = {
        **_ranking(found),
        "Rightly applied": share([a and f for a, f in zip(applied, firsts, strict=True)]),
        "Wrongly applied": share([a and not f for a, f in zip(applied, firsts, strict=True)]),
        "Right spellings flagged": share([bool(check(right)) for _, right in pairs[:_RIGHT_SIDES]]),
        "Clean words flagged": ratio([(len(errors), words) for errors, words in clean]),
        "Clean words changed": ratio([(sum(e.applied for e in es), words) for es, words in clean]),
    }
    if is_calibrated:
        stated = [pair for errors, right in found for pair in first_scores(errors, right)]
        figures["Calibration error, misspellings only"] = miscalibration(stated)
    return figures


def score_ranking(check: Check, material: Material) -> Figures:
    """Score only the order of suggestions, for a method that flags the same words as another."""
    return _ranking([(check(wrong)[:1], right) for wrong, right in material.misspellings()])


def _ranking(found: list[tuple[list[Finding], str]]) -> Figures:
    return {
        name: share([_is_offered(errors, right, count) for errors, right in found])
        for name, count in {"Right word first": 1, "In the first 5": 5}.items()
    }


def _is_offered(errors: list[Finding], right: str, count: int) -> bool:
    return any(right in suggested(error)[:count] for error in errors)


def suggested(error: Finding) -> list[str]:
    return [_TOKENISER.normalise(suggestion.word) for suggestion in error.suggestions]


def first_scores(errors: list[Finding], meant: str | None) -> list[tuple[float, bool]]:
    return [(e.suggestions[0].score, suggested(e)[0] == meant) for e in errors if e.suggestions]


def lafz(
    engine: Engine,
    model: Model,
    method: Method = "hybrid",
    *,
    context: bool = True,
    grammar: bool = False,
) -> Check:
    """Without `grammar` it checks spelling alone, as its peers do."""
    off = [] if grammar else [name for name in every_rule() if name != SPELLING_RULE]

    def check(text: str) -> list[Finding]:
        request = SpellcheckRequest(
            text=text, model=model.name, method=method, context=context, disabled_rules=off
        )
        (answer,) = engine.answer([request])
        return [] if isinstance(answer, Exception) else answer.errors

    return check


def symspell(material: Material) -> Check:
    words = {
        key: count
        for key, count in material.corpus.counts.items()
        if count >= _SIGHTINGS_FOR_SYMSPELL and is_word_in(key, material.script)
    }
    return symspell_of(words, material.script)["ALL"]


def symspell_of(words: Mapping[str, int], script: str) -> dict[str, Check]:
    """Make a SymSpell checker for each verbosity. `TOP` looks for one suggestion only."""
    from symspellpy import SymSpell, Verbosity

    speller = SymSpell(max_dictionary_edit_distance=2)
    for key, count in words.items():
        speller.create_dictionary_entry(key, int(count))

    def suggest(verbosity: Verbosity, key: str) -> list[str]:
        return [found.term for found in speller.lookup(key, verbosity)]

    return {
        level.name: _word_by_word(script, speller.words.__contains__, partial(suggest, level))
        for level in (Verbosity.ALL, Verbosity.TOP)
    }


def hunspell(material: Material) -> Check:
    from hunspell import HunSpell

    stem = Path("/usr/share/hunspell", HUNSPELL_DICTIONARIES[material.language])
    speller = HunSpell(f"{stem}.dic", f"{stem}.aff")

    # A dictionary may spell a letter with a nukta as one code point, which NFC takes apart.
    def as_listed(key: str) -> str:
        for letter in "\u09dc\u09dd\u09df\u0958\u0959\u095a\u095b\u095c\u095d\u095e":
            key = key.replace(_TOKENISER.normalise(letter), letter)
        return key

    return _word_by_word(
        material.script,
        lambda key: speller.spell(key) or speller.spell(as_listed(key)),
        lambda key: speller.suggest(as_listed(key) if material.language == "bn" else key),
    )


def _word_by_word(
    script: str, is_right: Callable[[str], bool], suggest: Callable[[str], list[str]]
) -> Check:
    """Wrap a peer as a checker.

    It states no confidence, so its first suggestion counts as applied.
    """

    def check(text: str) -> list[Finding]:
        errors = []
        for _, key, start, end in _TOKENISER(text):
            if is_word_in(key, script) and not is_right(key):
                offers = [Suggestion(word, 0, 0) for word in suggest(key)[:5]]
                errors.append(Finding(text[start:end], start, end, bool(offers), offers))
        return errors

    return check
