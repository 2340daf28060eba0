"""Find a text's suspects, and describe how each of their hypotheses fits the text around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats
from lafz.common.slices import Steps, finish, gather
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.context.real_words import open_confusions
from lafz.jobs.spelling.passage import Passage
from lafz.jobs.spelling.ranking.word_ranker import Ranked
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import SpellingConfig
from lafz.jobs.spelling.suspects import FIRST_CANDIDATE, Suspect, Suspicion
from lafz.kernels import (
    NULL,
    Struct,
    address_of,
    array_of,
    constant,
    field_names,
    kernel,
    listed,
    pointer_to,
    struct,
    written,
)
from lafz.runtime.components import Components
from lafz.runtime.words.vocabulary import struct_of_words

NAMES = [
    *field_names("SuspectFeatures"),
    *(f"typed_{name}" for name in field_names("ChoiceFeatures")),
    *(f"{name}_gain" for name in field_names("ChoiceFeatures")),
]
KINDS = Suspicion.RARE_WORD, Suspicion.REAL_WORD, Suspicion.SPLIT  # as the kernels number them

_RARE_WORD, _SPLIT, _MAX_ROWS = map(constant, ("RARE_WORD", "SPLIT", "MAX_ROWS"))
_TOKENS_PER_SLICE = 512
_add_cuts, _find, _describe = map(kernel, ("add_cuts", "find_suspects", "describe_suspects"))
_ask, _add_fits = kernel("ask_network"), kernel("add_fits")
_suspects, _hypotheses = array_of("Suspect"), array_of("Hypothesis")
_questions, _numbers, _bytes = array_of("Questions"), array_of("int32_t"), array_of("char")


class Lead(NamedTuple):
    """A suspect that has yet to be read. These are the first fields of the kernels' `Suspect`."""

    passage: Struct
    position: int
    kind: int
    ranked: Struct = NULL


class Described(NamedTuple):
    suspects: Struct  # a C array
    features: Floats  # each suspect's rows, in order
    held: Struct  # their hypotheses

    def suspect(self, index: int) -> Suspect:
        one = self.suspects[index]
        return Suspect.read(one.position, address_of(one, "hypotheses"), KINDS[one.kind])


class ContextFeatures:
    def __init__(self, components: Components, rules: Rules) -> None:
        config, self._network = components.bundle.config(SpellingConfig), components.language_model
        counts = components.vocabulary.top_counts + 1
        self._log_frequencies = pointer_to(np.log(counts / counts.sum()))
        confusions, most_rivals = open_confusions(components)
        self._capacity = max(
            FIRST_CANDIDATE + most_rivals, config.search.kept + constant("OTHER_HYPOTHESES")
        )
        self._spaces = struct(
            "Spaces",
            ngrams=components.ngrams.struct,
            corrections=struct_of_words(rules.corrections),
            error_probability=config.space_error_chance,
        )
        self._struct = struct(
            "Context",
            spaces=self._spaces,
            confusions=confusions,
            confused=struct_of_words(map(" ".join, rules.confused)),
            words_before=config.words_before,
            margin=config.network_margin,
        )

    def add_cuts(self, ranked: Ranked) -> Steps[None]:
        """Let each rare word be read as two words too."""
        for words in ranked.batches:
            _add_cuts(self._spaces, words.struct)
            yield

    def leads(self, passage: Passage, ranked: Ranked, known: KnownWords) -> Steps[list[Lead]]:
        """Return the rare words that are worth a look, and the suspects that context adds."""
        rare = ranked.worth_a_look(passage)
        leads = yield from gather(Lead(passage.struct, i, _RARE_WORD, one) for i, one in rare)
        for first in range(0, len(passage.keys), _TOKENS_PER_SLICE):
            leads += self._other_leads(passage, first, known)
            yield
        return leads

    def _other_leads(self, passage: Passage, first: int, known: KnownWords) -> Iterator[Lead]:
        end = min(first + _TOKENS_PER_SLICE, len(passage.keys))
        found = _numbers(4 * (end - first))
        numbers = listed(found, _find(self._struct, passage.struct, first, end, found))
        for position, kind in zip(numbers[::2], numbers[1::2], strict=True):
            if not any(map(known.covers, passage.keys[position : position + 1 + (kind == _SPLIT)])):
                yield Lead(passage.struct, position, kind)

    def __call__(self, leads: Sequence[Lead]) -> Described:
        """Describe suspects of any texts, with one run of the network."""
        suspects, hypotheses = _suspects(leads), _hypotheses(len(leads) * self._capacity)
        features = np.empty((_MAX_ROWS * len(leads), len(NAMES)), np.float32)
        features = features[: _describe(self._struct, suspects, len(leads), hypotheses, features)]
        self._read_by_network(suspects, features)
        return Described(suspects, features, hypotheses)

    def _read_by_network(self, suspects: Struct, features: Floats) -> None:
        _ask(self._struct, suspects, len(suspects), counted := _questions(1))
        if not (count := counted[0].count):
            return
        rows, cells = _bytes(counted[0].bytes), _numbers(count)
        owners, ids = np.empty(count, np.intp), np.empty(count, np.int32)
        questions = _questions([(rows, pointer_to(owners), pointer_to(ids), cells)])
        _ask(self._struct, suspects, len(suspects), questions)
        states = finish(self._network.states(written(rows, len(rows))))
        scores = self._network.scores(states, owners, ids)
        _add_fits(suspects, len(suspects), questions, scores, self._log_frequencies, features)
