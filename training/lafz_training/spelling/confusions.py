"""Find the common words that are easily mistyped as one another."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from lafz.bundles.lexicon import Lexicon, Mark
from lafz_training.toolkit import spelling

_MAX_FOR_A_WORD = 8
_MIN_LOG_ODDS = -11  # no context makes up for less
_CONFUSED_RATE = 0.02  # at which a word of a listed group is typed as another
_MAX_LOG_ODDS = -1.0
_WORDS_PER_RUN = 1024


def find_confusions(
    lexicon: Lexicon,
    config: spelling.SpellingConfig,
    edit_costs: spelling.EditCosts,
    error_rate: float,
    confused: Mapping[str, Sequence[str]],
) -> dict[str, dict[str, float]]:
    """Two words are alike if one edit parts them, or two edits that leave their phonetic key."""
    rows = np.flatnonzero((lexicon.counts >= config.trusted_count) & ~lexicon.marked(Mark.MISSPELT))
    words, counts = [lexicon.words[row] for row in rows.tolist()], lexicon.counts[rows].tolist()
    sounds = np.unique(spelling.PhoneticEncoder(config.sounds)(words), return_inverse=True)[1]
    odds: dict[str, dict[str, float]] = {}
    for first in range(0, len(words), _WORDS_PER_RUN):
        run = slice(first, first + _WORDS_PER_RUN)
        distances = cdist(words[run], words, scorer=OSA.distance, score_cutoff=2, dtype=np.int8)
        alike = (distances == 1) | (distances == 2) & (sounds[run, None] == sounds)
        pairs = (np.argwhere(alike) + np.array([first, 0])).tolist()
        slips = edit_costs([words[m] for _, m in pairs], [words[t] for t, _ in pairs])
        probabilities = error_rate * np.exp(-slips.costs).mean(1)
        for (typed, meant), probability in zip(pairs, probabilities.tolist(), strict=True):
            if (log_odds := math.log(probability * counts[meant] / counts[typed])) > _MIN_LOG_ODDS:
                odds.setdefault(words[typed], {})[words[meant]] = round(log_odds, 1)
    for meant, rivals in confused.items():
        for typed in rivals:
            ratio = (1 + lexicon.count(meant)) / (1 + lexicon.count(typed))
            odds.setdefault(typed, {})[meant] = round(
                min(math.log(_CONFUSED_RATE * ratio), _MAX_LOG_ODDS), 1
            )
    return {
        typed: dict(sorted(found.items(), key=lambda pair: -pair[1])[:_MAX_FOR_A_WORD])
        for typed, found in odds.items()
    }
