"""Shortlist each suspect's hypotheses, and describe how each fits the text around it."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats
from lafz.common.slices import Steps, select
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.context.network_fit import Gap, NetworkFit
from lafz.jobs.spelling.context.real_words import RealWordErrors
from lafz.jobs.spelling.context.splits_and_joins import SplitsAndJoins
from lafz.jobs.spelling.context.token_ids import Passage
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import SpellingConfig
from lafz.jobs.spelling.suspects import Suspect, Suspicion
from lafz.kernels import constant, field_names, kernel, packed, record
from lafz.runtime.components import Components

NAMES = [
    *field_names("SuspectFeatures"),
    *(f"typed_{name}" for name in field_names("ChoiceFeatures")),
    *(f"{name}_gain" for name in field_names("ChoiceFeatures")),
]

_CONFUSED = NAMES.index("confused")
_TYPED_FIT = [NAMES.index(f"typed_network_{side}") for side in ("before", "after")]
_FIT_GAIN = [NAMES.index(f"network_{side}_gain") for side in ("before", "after")]
_MAX_ROWS, _LISTED_ROW = constant("MAX_ROWS"), record("ListedRow")
_describe = kernel("describe_suspects")


class Shortlists(NamedTuple):
    """Rows of features. A suspect has AS_TYPED, NOT_FOUND, its best candidates, and the `rest`."""

    spans: list[slice]
    hypotheses: list[int]  # for each row, which of its suspect's it is
    features: Floats

    def listed(self) -> Iterator[list[int]]:
        """Return, for each suspect, the hypotheses that have a row."""
        return (self.hypotheses[span][:-1] for span in self.spans)


class ContextFeatures:
    def __init__(self, components: Components, rules: Rules) -> None:
        config = components.bundle.config(SpellingConfig)
        self._spaces = SplitsAndJoins(components, rules, config.space_error_chance)
        self._real_words = RealWordErrors(components)
        self._fit = NetworkFit(components, config.words_before)
        self._rules, self._margin = rules, config.network_margin

    def suspects(
        self, passage: Passage, rare: Sequence[Suspect], known: KnownWords
    ) -> Steps[list[Suspect]]:
        """Return the rare words that are worth reading in context, and the suspects that context
        adds.
        """
        rare = [suspect for suspect in rare if suspect.suspicion is not Suspicion.LISTED]
        spaced = yield from self._spaces.suspects(passage.keys, passage.ids, rare, known)
        suspects = yield from select(spaced, attrgetter("is_worth_a_look"))
        if not passage.is_one_word:
            suspects += yield from self._real_words.suspects(passage, known)
        return suspects

    def __call__(self, groups: Sequence[tuple[Passage, Sequence[Suspect]]]) -> Shortlists:
        """Describe the suspects of several texts, with one run of the network."""
        capacity = _MAX_ROWS * sum(len(suspects) for _, suspects in groups)
        listed = np.empty(capacity, _LISTED_ROW)
        features, edges = np.empty((capacity, len(NAMES)), np.float32), [0]
        for passage, suspects in groups:
            first = edges[-1]
            ends = self._describe(passage, suspects, listed[first:], features[first:])
            edges += [first + end for end in ends]

        spans, size = [slice(*pair) for pair in pairwise(edges)], edges[-1]
        hypotheses, are_open = (listed[name][:size].tolist() for name in ("hypothesis", "is_open"))
        each = ((passage.keys, suspect) for passage, suspects in groups for suspect in suspects)
        confused, gaps, opened = [], [], []
        for (keys, suspect), span in zip(each, spans, strict=True):
            words = suspect.candidates.hypotheses
            confused += [
                (words[0], words[index]) in self._rules.confused for index in hypotheses[span]
            ]
            if rows := [row for row in range(span.start, span.stop) if are_open[row]]:
                choices = [words[hypotheses[row]] for row in rows]
                gaps.append(Gap(keys, suspect.position, suspect.end, choices))
                opened.append((span, rows))
        features[:size, _CONFUSED] = confused
        if gaps:
            _add_fits(features, opened, self._fit(gaps))
        return Shortlists(spans, hypotheses, features[:size])

    def _describe(
        self,
        passage: Passage,
        suspects: Sequence[Suspect],
        listed: NDArray[np.void],
        features: Floats,
    ) -> list[int]:
        """Fill in the first rows of the two arrays, and return where each suspect's rows end."""
        choices = packed(chain(*(suspect.candidates.hypotheses for suspect in suspects)))
        described = [self._span(passage, suspect) for suspect in suspects]
        log_probabilities = np.concatenate([suspect.log_probabilities for suspect in suspects])
        given = described, len(described), choices, log_probabilities, self._margin
        bounds = np.empty(len(suspects) + 1, np.int32)
        _describe(passage.struct, *given, bounds, listed, features)
        ends: list[int] = bounds[1:].tolist()
        return ends

    def _span(self, passage: Passage, suspect: Suspect) -> tuple[int, ...]:
        """Return the fields of the kernel's `SuspectSpan` for a suspect."""
        index = suspect.position, suspect.end, len(suspect.log_probabilities)
        is_misspelt = self._rules.is_misspelt(suspect.candidates.typed)
        return *index, passage.is_one_word, suspect.suspicion is Suspicion.REAL_WORD, is_misspelt


def _add_fits(features: Floats, opened: Sequence[tuple[slice, list[int]]], fits: Floats) -> None:
    """Write the network's scores into the features.

    `fits` has one for each open row. Any other row gets a gain of 0.
    """
    read: list[int] = []
    typed: list[int] = []
    for span, rows in opened:
        features[span, _TYPED_FIT] = fits[len(read)]
        typed += [len(read)] * len(rows)
        read += rows
    features[np.array(read)[:, None], _FIT_GAIN] = fits - fits[typed]
