"""The probabilities of the slips that a prefix may hold."""

from collections.abc import Iterator

from lafz.text.edits import WORD_EDGE
from lafz_training.data.errors.spelling_pairs import learn_rules
from lafz_training.data.errors.typing_errors import key_neighbours, sound_rules
from lafz_training.dataset import SIGHTINGS_TO_IMITATE, Dataset
from lafz_training.toolkit import next_word

_NEIGHBOUR, _SAME_SOUND = 2e-3, 5e-3
# The share of typed words that are misspelt; a learned rule's probability is within those.
_MISSPELT_SHARE = 0.1
_MAX_PROBABILITY = 0.03


def slips_of(dataset: Dataset) -> dict[str, dict[str, float]]:
    """Return, for each typed string, what may have been meant and the probability of that slip."""
    slips: dict[str, dict[str, float]] = {}
    for meant, typed, probability in _rules(dataset):
        if WORD_EDGE not in meant + typed and max(len(meant), len(typed)) <= next_word.LONGEST_SLIP:
            meanings = slips.setdefault(typed, {})
            meanings[meant] = max(
                meanings.get(meant, 0), float(f"{min(probability, _MAX_PROBABILITY):.2g}")
            )
    return slips


def _rules(dataset: Dataset) -> Iterator[tuple[str, str, float]]:
    script, pairs = dataset.vocabulary.script, [*dataset.pairs, *dataset.errors.listed]
    for meant, near in key_neighbours(script).items():
        yield from ((meant, typed, _NEIGHBOUR) for typed in near)
    for meant, alike in sound_rules(script).items():
        yield from ((meant, typed, _SAME_SOUND) for typed in alike)
    for meant, seen in learn_rules(pairs, SIGHTINGS_TO_IMITATE).items():
        yield from (
            (meant, typed, _MISSPELT_SHARE * probability) for typed, probability in seen.items()
        )
