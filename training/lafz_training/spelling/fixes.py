"""Give a spell checker what it needs to apply only safe fixes, and measure those on dev."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from lafz.bundles.manifest import Scores
from lafz_training.data.errors.misspellings import SURE, WIDESPREAD
from lafz_training.data.errors.spelling_pairs import Pair
from lafz_training.dataset import Dataset
from lafz_training.export.draft import Draft
from lafz_training.toolkit import Components, spelling

_MAX_PAIRS = 1500
_WEIGHT_OF_A_GUESS = 10  # the number of measured fixes that a first guess counts as


def add_safe_fixes(draft: Draft, dataset: Dataset, seed: int) -> Scores:
    """Gives the number of each kind of fix on dev, and the share of them that were right."""
    rules = spelling.StoredRules.model_validate_json(draft.seal().text(spelling.SPELLING_RULES))

    def store(listed: float, by_pattern: float) -> None:
        corrections = {
            wrong: (right, listed if probability > WIDESPREAD else probability)
            for wrong, (right, probability) in rules.corrections.items()
        }
        changes = {
            "corrections": corrections,
            "pattern_probability": by_pattern,
            "accepted": sorted(dataset.accepted & set(corrections)),
            "older_spellings": dataset.errors.rules.older_spellings,
            "older_spellings_if_common": dataset.errors.rules.older_spellings_if_common,
        }
        draft.write_text(
            spelling.SPELLING_RULES, rules.model_copy(update=changes).model_dump_json()
        )

    guesses = {"listed": SURE, "pattern": spelling.StoredRules().pattern_probability}
    store(*guesses.values())
    fixes, right = Counter[str](), Counter[str]()
    for kind, is_right in spelling.judge_fixes(Components(draft.seal()), list(_cases(dataset))):
        fixes[kind] += 1
        right[kind] += is_right
    listed, by_pattern = (
        (right[kind] + _WEIGHT_OF_A_GUESS * guess) / (fixes[kind] + _WEIGHT_OF_A_GUESS)
        for kind, guess in guesses.items()
    )
    store(round(max(listed, WIDESPREAD + 0.01), 3), round(by_pattern, 3))
    pairs = random.Random(seed).sample(dataset.dev_pairs, min(len(dataset.dev_pairs), _MAX_PAIRS))
    return (_pair_scores(Components(draft.seal()), pairs) if pairs else {}) | {
        name: score
        for kind, count in sorted(fixes.items())
        for name, score in (
            (f"dev_{kind}_fixes", count),
            (f"dev_{kind}_fixes_right", 100 * right[kind] / count),
        )
    }


def _cases(dataset: Dataset) -> Iterator[tuple[str, dict[int, str]]]:
    """Each text, and the word that was meant at each position where that is known."""
    yield from ((wrong, {0: right}) for wrong, right in dataset.dev_pairs)
    for keys, meant, _ in dataset.errors.calibration:
        words = ["0" if key.startswith("<") else key for key in keys]
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        yield " ".join(words), {starts[index]: word for index, word in meant.items()}


def _pair_scores(components: Components, pairs: list[Pair]) -> Scores:
    first = rightly = wrongly = 0
    checked = spelling.check(components, [wrong for wrong, _ in pairs])
    normalise = components.tokeniser.normalise
    for errors, (_, right) in zip(checked, pairs, strict=True):
        for error in errors[:1]:
            is_right = [normalise(offer.word) for offer in error.suggestions[:1]] == [right]
            first += is_right
            rightly += error.applied and is_right
            wrongly += error.applied and not is_right
    counts = {"top1": first, "rightly_applied": rightly, "wrongly_applied": wrongly}
    return {f"dev_spelling_{name}": 100 * count / len(pairs) for name, count in counts.items()}
