"""Spelling as an editor meets it: real errors, common misspellings, and text with no errors."""

from difflib import SequenceMatcher

import regex
from rapidfuzz.distance import Levenshtein

from benchmarks.accuracy.figures import SAMPLE_SIZE, Figures, count, ratio, share
from benchmarks.accuracy.material import WORD, Material
from benchmarks.accuracy.spelling import Check
from lafz.jobs.spelling.findings import Finding
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import tokeniser_for
from lafz_training.data.errors.misspellings import listed_corrections

_key = tokeniser_for().normalise

# These variant rules are separate from the models', so a change to a model cannot move the measure.
_ACCEPTED = {
    "\u093c|\u09cb$": "",
    "\u0901|[ङञणनम]्(?=[क-भ])": "\u0902",
    "ये": "ए",
    "यी": "ई",
}
_MAX_EDITS = 3

_Found = list[tuple[Finding | None, str]]  # for each error, its flag and the word meant


def score(check: Check, material: Material) -> Figures:
    real: _Found = []
    for wrong, right in material.corrected_sentences():
        edits = _edits(wrong, right, material.script)
        flags = check(wrong) if edits else []
        real += [
            (next((flag for flag in flags if flag.start <= index < flag.end), None), meant)
            for index, meant in edits
        ]
    pairs = material.common_misspellings()
    common = [_is_first(next(iter(check(wrong)), None), right) for wrong, right in pairs]
    # A misspelling on one of Lafz's own lists is found by looking it up, which proves little.
    listed = listed_corrections(material.language, material.tokeniser)
    unlisted = [hit for hit, pair in zip(common, pairs, strict=True) if _key(pair[0]) not in listed]
    edited = [(check(text), len(WORD.findall(text))) for text in material.edited_passages()]
    outcomes = [(_is_first(flag, meant), bool(flag and flag.applied)) for flag, meant in real]
    return {
        "Real errors: right word first": share([first for first, _ in outcomes]),
        "Real errors: fixed": share([first and applied for first, applied in outcomes]),
        "Real errors: wrongly fixed": share([applied and not first for first, applied in outcomes]),
        f"Common misspellings: {SAMPLE_SIZE}": count(common),
        "Common misspellings: right word first": share(common),
        f"Those on none of Lafz's lists: {SAMPLE_SIZE}": count(unlisted),
        "Those on none of Lafz's lists: right word first": share(unlisted),
        "Their right spellings flagged": share([bool(check(right)) for _, right in pairs]),
        "Edited words flagged": ratio([(len(flags), words) for flags, words in edited]),
        "Edited words changed": ratio([(sum(f.applied for f in fs), n) for fs, n in edited]),
    }


def plain_form(word: str) -> str:
    """Reduce a word to a form that all its accepted spellings share."""
    word = _key(word)
    for marked, plain in _ACCEPTED.items():
        word = regex.sub(marked, plain, word)
    return word


def _is_first(flag: Finding | None, meant: str) -> bool:
    return flag is not None and [plain_form(s.word) for s in flag.suggestions[:1]] == [
        plain_form(meant)
    ]


def _edits(wrong: str, right: str, script: str) -> list[tuple[int, str]]:
    """Find the words that a corrector replaced with a similar one, as offset and new word."""
    typed, meant = list(WORD.finditer(wrong)), list(map(_key, WORD.findall(right)))
    steps = SequenceMatcher(None, [_key(word[0]) for word in typed], meant, False).get_opcodes()
    return [
        (old.start(), new)
        for step, start, end, first, last in steps
        if step == "replace" and end - start == last - first
        for old, new in zip(typed[start:end], meant[first:last], strict=True)
        if is_word_in(_key(old[0]), script)
        and 0
        < Levenshtein.distance(plain_form(old[0]), plain_form(new))
        <= min(_MAX_EDITS, (len(new) + 1) // 2)
    ]
