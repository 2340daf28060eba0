"""Real errors in whole sentences, and all else that the spell checker learns a language from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from lafz.languages.language import SpellingRules
from lafz.text.tokens import Token, keys_of
from lafz_training.data.errors.misspellings import Corrections
from lafz_training.data.errors.spelling_pairs import Pair
from lafz_training.data.files import read_columns, read_lines
from lafz_training.recipe import DataRecipe

_MAX_EDITS = 3
_LINES_PER_PASSAGE = 15


class Corrected(NamedTuple):
    keys: list[str]  # as typed
    meant: dict[int, str]  # by position, the similar word that the corrector put there
    rewritten: set[int]  # positions that changed in another way, and so show nothing of spelling


@dataclass(frozen=True)
class RealErrors:
    rules: SpellingRules
    listed: list[Pair]
    corrections: Corrections
    sentences: list[Corrected]
    calibration: list[Corrected]
    edited: list[list[str]]  # passages


def read_real_errors(
    files: DataRecipe,
    data: Path,
    tokenise: Callable[[str], list[Token]],
    rules: SpellingRules,
    listed: Mapping[str, str],
    corrections: Corrections,
) -> RealErrors:
    def read(paths: Iterable[str | None]) -> list[Corrected]:
        rows = (
            row for path in paths if path for row in read_columns(data / path, "wrong", "right")
        )
        return [_aligned(*(keys_of(tokenise(side)) for side in row)) for row in rows]

    lines = list(filter(None, read_lines(data / files.edited_text))) if files.edited_text else []
    edited = [
        keys_of(tokenise("\n".join(lines[index : index + _LINES_PER_PASSAGE])))
        for index in range(0, len(lines), _LINES_PER_PASSAGE)
    ]
    pairs = [Pair(*pair) for pair in listed.items()]
    sentences, calibration = read(files.error_sentences), read([files.calibration_sentences])
    return RealErrors(rules, pairs, corrections, sentences, calibration, edited)


def _aligned(typed: list[str], right: list[str]) -> Corrected:
    corrected = Corrected(typed, {}, set())
    for step, start, end, first, last in SequenceMatcher(None, typed, right, False).get_opcodes():
        if step == "equal":
            continue
        for index in range(start, end):
            meant = right[first + index - start] if end - start == last - first else ""
            most = min(_MAX_EDITS, (len(meant) + 1) // 2)
            if meant[:1].isalpha() and Levenshtein.distance(typed[index], meant) <= most:
                corrected.meant[index] = meant
            else:
                corrected.rewritten.add(index)
    return corrected
