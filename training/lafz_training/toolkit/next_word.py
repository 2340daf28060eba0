"""What training needs of this job."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats
from lafz.common.slices import finish, runs_of
from lafz.jobs.next_word.reranker import Reranker
from lafz.jobs.next_word.schema import EVERYDAY_NGRAMS, NEXT_WORD_RANKER, SLIPS, NextWordConfig
from lafz.jobs.next_word.shortlist import Query, Shortlister
from lafz.jobs.next_word.slips import LONGEST_SLIP
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

__all__ = [
    "EVERYDAY_NGRAMS",
    "LONGEST_SLIP",
    "NEXT_WORD_RANKER",
    "SLIPS",
    "Case",
    "NextWordConfig",
    "describe",
    "ranks",
]

_CASES_PER_RUN = 64


class Case(NamedTuple):
    before: Keys
    prefix: str
    truth: str


def describe(
    components: Components, config: NextWordConfig, cases: Sequence[Case]
) -> tuple[list[str], list[tuple[Floats, int]]]:
    """The features' names, and for each case its rows of them and which is the truth's.

    A truth that is not shortlisted is among the rest, whose row is the last.
    """
    shortlister, lexicon = Shortlister(components, config), components.vocabulary.lexicon
    described: list[tuple[Floats, int]] = []
    complete = shortlister.completer
    for run in runs_of(cases, _CASES_PER_RUN):
        queries = [
            Query(c.before, complete(complete.as_typed(c.prefix), {}))
            if c.prefix
            else Query(c.before)
            for c in run
        ]
        found = {}
        for shortlists in finish(shortlister(queries)):
            end = 0
            for index, candidates in zip(shortlists.indices, shortlists.candidates, strict=True):
                rows = [
                    *candidates.rows[: candidates.query.listed],
                    truth := lexicon.row(run[index].truth),
                ]
                found[index] = (
                    shortlists.features[end : (end := end + len(rows))],
                    rows.index(truth),
                )
        described += map(found.__getitem__, range(len(run)))
    return shortlister.names, described


def ranks(components: Components, cases: Sequence[Case]) -> list[float]:
    """Return how many words the finished model ranks above each true word, with no prefix."""
    reranker, lexicon = Reranker(components), components.vocabulary.lexicon
    found = []
    for run in runs_of(cases, _CASES_PER_RUN):
        scored = finish(reranker([Query(case.before) for case in run]))
        for candidates, truth in zip(scored, lexicon.rows(case.truth for case in run), strict=True):
            found.append(candidates.rows.index(truth) if truth in candidates.rows else np.inf)
    return found
