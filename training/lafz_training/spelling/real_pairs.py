"""All the real pairs of a wrong and a right word that the rankers may learn."""

from collections import Counter

from lafz.bundles.lexicon import Lexicon, Mark
from lafz_training.data.errors.spelling_pairs import Pair
from lafz_training.dataset import Dataset

_TIMES_AS_COMMON = 3


def real_pairs(dataset: Dataset, lexicon: Lexicon, trusted_count: int) -> list[Pair]:
    """Most changes to a sentence mend its grammar or its facts. Those of a rare word, or a known
    misspelling, to a much commoner one mend its spelling."""
    changes = Counter(
        Pair(sentence.keys[index], meant)
        for sentence in dataset.errors.sentences
        for index, meant in sentence.meant.items()
    )
    mended = [
        Pair(wrong, right)
        for wrong, right in changes
        if lexicon.count(wrong) < trusted_count or lexicon.has(wrong, Mark.MISSPELT)
        if lexicon.count(right) > _TIMES_AS_COMMON * lexicon.count(wrong)
        if not lexicon.has(wrong, Mark.VALIDATED) and not lexicon.has(right, Mark.MISSPELT)
    ]
    held_out = {pair.right for pair in dataset.dev_pairs}
    further = [pair for pair in [*dataset.errors.listed, *mended] if pair.right not in held_out]
    return [*dataset.pairs, *dict.fromkeys(further)]
