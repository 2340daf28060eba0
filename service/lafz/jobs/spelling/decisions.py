"""Decide which suspects to flag, and which suggestions to apply."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from lafz.jobs.spelling.schema import Misspelling
from lafz.jobs.spelling.suspects import Suspect, Suspicion
from lafz.slices import Steps, gather

_LIKELIER_THAN_NOT = 0.5  # what it takes to flag any suspect but a rare word
_COST_OF_A_WRONG_SPACE = 1 / 3  # against a wrong word, since every letter stays


def is_flagged(suspect: Suspect, flag_above: float) -> bool:
    least = flag_above if suspect.suspicion is Suspicion.RARE_WORD else _LIKELIER_THAN_NOT
    return suspect.always_flagged or suspect.chance_wrong > least


def flagged(suspects: Sequence[Suspect], flag_above: float) -> Steps[list[Suspect]]:
    """In order. No two overlap: two words that are one win over either word alone."""
    ranked = yield from gather(
        (suspect.position - suspect.end, -suspect.chance_wrong, at)
        for at, suspect in enumerate(suspects)
        if is_flagged(suspect, flag_above)
    )
    kept = yield from gather(_apart(suspects[at] for *_, at in sorted(ranked)))
    return sorted(kept, key=attrgetter("position"))


def _apart(suspects: Iterable[Suspect]) -> Iterator[Suspect]:
    taken: set[int] = set()
    for suspect in suspects:
        if taken.isdisjoint(span := range(suspect.position, suspect.end)):
            taken.update(span)
            yield suspect


def least_to_apply(typed: str, suggested: str, apply_above: float) -> float:
    if typed.replace(" ", "") != suggested.replace(" ", ""):
        return apply_above
    loss = _COST_OF_A_WRONG_SPACE * apply_above
    return loss / (loss + (1 - apply_above))


def apply_corrections(text: str, errors: Sequence[Misspelling]) -> str:
    pieces, end = [], 0
    for error in errors:
        if error.applied:
            pieces += [text[end : error.start], error.suggestions[0].word]
            end = error.end
    return "".join([*pieces, text[end:]])
