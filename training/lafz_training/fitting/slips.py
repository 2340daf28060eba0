"""The chances of the slips that a prefix may hold."""

from collections.abc import Iterator

from lafz.text.edits import WORD_EDGE
from lafz_training.data.errors.spelling_pairs import learn_rules
from lafz_training.data.errors.typing_errors import key_neighbours, sound_rules
from lafz_training.dataset import SIGHTINGS_TO_IMITATE, Dataset
from lafz_training.toolkit import next_word

_NEIGHBOUR, _SAME_SOUND = 2e-3, 5e-3
_MISSPELT_SHARE = 0.1  # of typed words; a learned rule's chance is that within a misspelt one
_MOST_CHANCE = 0.03


def slips_of(dataset: Dataset) -> dict[str, dict[str, float]]:
    """Typed, then meant, then the chance of typing it so."""
    slips: dict[str, dict[str, float]] = {}
    for meant, typed, chance in _rules(dataset):
        if WORD_EDGE not in meant + typed and max(len(meant), len(typed)) <= next_word.LONGEST_SLIP:
            own = slips.setdefault(typed, {})
            own[meant] = max(own.get(meant, 0), float(f"{min(chance, _MOST_CHANCE):.2g}"))
    return slips


def _rules(dataset: Dataset) -> Iterator[tuple[str, str, float]]:
    script, pairs = dataset.vocabulary.script, [*dataset.pairs, *dataset.errors.listed]
    for meant, near in key_neighbours(script).items():
        yield from ((meant, typed, _NEIGHBOUR) for typed in near)
    for meant, alike in sound_rules(script).items():
        yield from ((meant, typed, _SAME_SOUND) for typed in alike)
    for meant, seen in learn_rules(pairs, SIGHTINGS_TO_IMITATE).items():
        yield from ((meant, typed, _MISSPELT_SHARE * chance) for typed, chance in seen.items())
