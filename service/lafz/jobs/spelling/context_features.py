"""Shortlist each suspect's hypotheses, with what the text round it says of each."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Ids, best_first, log_sum
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.network_fit import Gap, NetworkFit
from lafz.jobs.spelling.real_words import RealWordErrors
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import CONFUSIONS, SpellingConfig
from lafz.jobs.spelling.splits_and_joins import SplitsAndJoins
from lafz.jobs.spelling.suspects import (
    AS_TYPED,
    FIRST_CANDIDATE,
    NOT_FOUND,
    Suspect,
    Suspicion,
    is_one_word,
)
from lafz.jobs.spelling.trigrams import framed, trigrams
from lafz.runtime.components import Components
from lafz.runtime.ranker import Columns
from lafz.slices import Steps, gather, runs_of, select
from lafz.text.tokens import Keys

_CANDIDATES_LISTED = 5
_NEARBY = 50  # tokens on either side
_TOKENS_A_RUN = 2048


@dataclass(frozen=True)
class Passage:
    """A text, as the features read it."""

    keys: Keys
    ids: Ids
    frame: Ids
    is_one_word: bool


@dataclass(frozen=True)
class Shortlists:
    """A suspect's rows are AS_TYPED, NOT_FOUND, its best candidates, and one for the `rest`.

    That last row repeats NOT_FOUND's, whose prior includes the candidates that are not listed.
    """

    spans: list[slice]
    hypotheses: Ids  # for each row, which of its suspect's it is
    columns: Columns


class ContextFeatures:
    def __init__(self, components: Components, rules: Rules) -> None:
        config = components.bundle.config(SpellingConfig)
        self._ngrams, self._vocabulary = components.ngrams, components.vocabulary
        self._spaces = SplitsAndJoins(components, rules, config.space_error_chance)
        confusions = json.loads(components.bundle.text(CONFUSIONS))
        self._real_words, self._fit = (
            RealWordErrors(components, confusions),
            NetworkFit(components, config.words_before),
        )
        self._rules, self._margin = rules, config.network_margin

    def read(self, keys: Keys) -> Steps[Passage]:
        runs = yield from gather(map(self._vocabulary.ids, runs_of(keys, _TOKENS_A_RUN)), 2)
        ids = np.concatenate([np.empty(0, np.intp), *runs])
        return Passage(keys, ids, framed(ids), is_one_word(keys))

    def suspects(
        self, passage: Passage, rare: Sequence[Suspect], known: KnownWords
    ) -> Steps[list[Suspect]]:
        """The rare words that are worth reading in context, and those that context adds."""
        rare = [suspect for suspect in rare if suspect.suspicion is not Suspicion.LISTED]
        spaced = yield from self._spaces.suspects(passage.keys, passage.ids, rare, known)
        suspects = yield from select(spaced, attrgetter("is_worth_a_look"))
        if not passage.is_one_word:
            suspects += yield from self._real_words.suspects(passage.keys, passage.frame, known)
        return suspects

    def __call__(self, passage: Passage, suspects: Sequence[Suspect]) -> Shortlists:
        ngrams, vocabulary = self._ngrams, self._vocabulary
        choices = [choice for suspect in suspects for choice in suspect.candidates.hypotheses]
        owners = np.repeat(np.arange(len(suspects)), [len(s.log_chances) for s in suspects])
        starts, ends = np.array([(suspect.position, suspect.end) for suspect in suspects]).T
        firsts = vocabulary.ids([choice.partition(" ")[0] for choice in choices])
        is_two, lasts = np.array([" " in choice for choice in choices]), firsts.copy()
        lasts[is_two] = vocabulary.ids([c.rpartition(" ")[2] for c in choices if " " in c])
        runs = trigrams(passage.frame, starts[owners], ends[owners], firsts, lasts)
        lifts = ngrams.lifts(runs)

        rows, hypotheses, priors = _shortlist(suspects, lifts.sum(1))
        owners, firsts, lasts, is_two = owners[rows], firsts[rows], lasts[rows], is_two[rows]
        choices, typed = [choices[row] for row in rows], np.flatnonzero(hypotheses == AS_TYPED)
        spans = [slice(*span) for span in pairwise([*typed.tolist(), len(rows)])]
        scores = (priors + lifts[rows].sum(1)).tolist()
        rivals = [self._left_open(scores[span]) for span in spans]
        fit = self._network_fit(passage.keys, suspects, choices, spans, rivals)
        words = [suspect.candidates.typed for suspect in suspects]
        changes = zip([words[at] for at in owners], choices, strict=True)
        pairs = np.log1p(ngrams.counts(runs[rows, :2, 1:]))
        counts = np.log1p(vocabulary.counts[[firsts, lasts]])
        of_choices: dict[str, NDArray[Any]] = {
            "odds": priors,
            "count": counts.min(0),
            "greater_count": counts.max(0),
            "length": np.log([min(map(len, choice.split(" "))) for choice in choices]),
            "pair_within": np.log1p(ngrams.counts(np.stack([firsts, lasts], 1))) * is_two,
            "pair_before": pairs[:, 0],
            "pair_after": pairs[:, 1],
            "counts_before": lifts[rows, 0],
            "counts_after": lifts[rows, 1:].sum(1),
            "network_before": fit[:, 0],
            "network_after": fit[:, 1],
        }

        places = starts[:, None] + np.arange(-_NEARBY, _NEARBY + 2)
        is_near = (places >= 0) & (places < np.minimum(ends + _NEARBY, len(passage.ids))[:, None])
        around, sizes = passage.ids.take(places, mode="clip"), is_near.sum(1)
        is_other = is_near & ((places < starts[:, None]) | (places >= ends[:, None]))
        # Where the corpus lacks many of the words nearby, the writer is less careful.
        unseen = ((vocabulary.counts[around] == 0) & is_other).sum(1)
        is_used = ((around[owners] == firsts[:, None]) & is_near[owners]).any(1)
        columns = {
            "prior": priors,
            "as_typed": hypotheses == AS_TYPED,
            "not_found": hypotheses == NOT_FOUND,
            "two_words": is_two,
            "nearby": is_used & (hypotheses >= FIRST_CANDIDATE) & ~is_two,
            "unseen_nearby": np.sqrt(unseen / sizes)[owners],
            "tokens_nearby": np.log(sizes)[owners],
            "alone": np.array(passage.is_one_word),
            "real_word": np.array([s.suspicion is Suspicion.REAL_WORD for s in suspects])[owners],
            "split": (ends - starts > 1)[owners],
            **{f"typed_{name}": own[typed[owners]] for name, own in of_choices.items()},
            **{f"{name}_gain": own - own[typed[owners]] for name, own in of_choices.items()},
            "network_read": np.array(list(map(bool, rivals)))[owners],
            "confused": np.array([change in self._rules.confused for change in changes]),
            "typed_misspelt": np.array(list(map(self._rules.is_misspelt, words)))[owners],
            "rest": np.append(hypotheses[1:] == AS_TYPED, True),
        }
        return Shortlists(spans, hypotheses, columns)

    def _left_open(self, scores: list[float]) -> list[int]:
        """A suspect's rows for the network to read: none, unless the counts leave its best
        candidate near another hypothesis. Then the word as typed, and the near candidates."""
        candidates = scores[FIRST_CANDIDATE:-1]
        *others, best = [-np.inf, *sorted(candidates)]
        if not abs(best - max(scores[:FIRST_CANDIDATE] + others)) < self._margin:
            return []
        least = max(scores[:-1]) - self._margin
        near = (at for at, score in enumerate(candidates, FIRST_CANDIDATE) if score > least)
        return [AS_TYPED, *near]

    def _network_fit(
        self,
        keys: Keys,
        suspects: Sequence[Suspect],
        choices: Keys,
        spans: list[slice],
        rivals: list[list[int]],
    ) -> NDArray[np.float64]:
        """A candidate that is not read gains nothing on the word as typed."""
        opened = [some for some in zip(suspects, spans, rivals, strict=True) if some[2]]
        gaps = [
            Gap(one.position, one.end, [choices[span.start + row] for row in rows])
            for one, span, rows in opened
        ]
        read, fit, first = self._fit(keys, gaps), np.zeros((len(choices), 2)), 0
        for _, span, rows in opened:
            fit[span] = read[first]
            fit[span][rows] = read[first : (first := first + len(rows))]
        return fit


def _shortlist(
    suspects: Sequence[Suspect], lifts: NDArray[np.float64]
) -> tuple[Ids, Ids, NDArray[np.float64]]:
    """Each listed row's place among all hypotheses and among its suspect's, and its prior."""
    rows, hypotheses, priors, first = [], [], [], 0
    for suspect in suspects:
        own = suspect.log_chances.copy()
        scores = own + lifts[first : first + len(own)]
        best = FIRST_CANDIDATE + best_first(scores[FIRST_CANDIDATE:], _CANDIDATES_LISTED)
        is_left = np.ones(len(own), bool)
        is_left[AS_TYPED] = is_left[best] = False
        own[NOT_FOUND] = log_sum(own[is_left])
        listed = np.array([AS_TYPED, NOT_FOUND, *best, NOT_FOUND])
        rows.append(first + listed)
        hypotheses.append(listed)
        priors.append(own[listed])
        first += len(own)
    return np.concatenate(rows), np.concatenate(hypotheses), np.concatenate(priors)
