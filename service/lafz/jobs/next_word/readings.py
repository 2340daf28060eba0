"""What a prefix may stand for, as the request's options allow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from lafz.bundles.components import TransliterationConfig
from lafz.bundles.lexicon import ABSENT
from lafz.errors import RequestError
from lafz.jobs.next_word.completions import Completer
from lafz.jobs.next_word.schema import SLIPS, NextWordConfig, PredictNextRequest
from lafz.jobs.next_word.slips import SlipSearch
from lafz.runtime.components import Components
from lafz.runtime.transliteration.spellers import Typed
from lafz.runtime.words.vocabulary import UNSEEN_COUNT
from lafz.text.letter_stream import UNFINISHED, roman_key
from lafz.text.scripts import LATIN, is_word_in
from lafz.text.tokens import LONGEST_WORD

# Each of these is the share of running text that such words are assumed to have.
_KNOWN_WORD, _ALL_KNOWN_WORDS, _ENGLISH = 4e-3, 0.2, 0.03
_KNOWN_WITH_A_SLIP, _SHORTEST_WITH_A_SLIP = 0.01, 3
_UNFINISHED_WORD = 0.03  # the weight of a word that Roman letters only begin, against a whole one
_CACHED_LISTS, _CACHED_PREFIXES = 8, 1024


class Other(NamedTuple):
    """A word to offer that the network does not score."""

    form: str
    probability: float  # of the word, and of its being typed so
    is_own: bool = False  # then it keeps its capitals, and is never withheld


@dataclass
class Reading:
    beginnings: dict[str, float] = field(default_factory=dict)  # each with its weight
    # Weights of whole words, as `beginnings` has those of prefixes.
    words: dict[str, float] = field(default_factory=dict)
    others: dict[str, Other] = field(default_factory=dict)
    # The whole words that the Roman letters may spell, each with its probability out of context.
    spellings: dict[str, float] = field(default_factory=dict)
    typed: list[str] = field(default_factory=list)  # the beginnings that assume no slip


class PrefixReader:
    def __init__(self, components: Components, completer: Completer) -> None:
        self._components, self._completer = components, completer
        self._known = lru_cache(_CACHED_LISTS)(self._by_key)
        self._in_script = lru_cache(_CACHED_PREFIXES)(self._transliterated)

    def __call__(self, typed: str, request: PredictNextRequest) -> Reading:
        """Return what the prefix may stand for. `typed` is normalised, and not empty."""
        reading = Reading(self._completer.as_typed(typed), typed=[typed])
        if self._components.manifest.script != LATIN and is_word_in(typed, LATIN):
            if request.transliterate:
                found = self._in_script(roman_key(typed))
                reading = replace(found, others={**found.others}, typed=[typed, *found.typed])
            if request.english:
                english = self._components.detector.english.starting(typed, 2 * request.top_k + 4)
                reading.others |= {word: Other(word, _ENGLISH * share) for word, share in english}
        elif request.fuzzy:
            reading.beginnings = self._slip_search(typed) | reading.beginnings
        if request.known_words:
            reading.others |= self._own_words(typed, reading, request)
        return reading

    @cached_property
    def _slip_search(self) -> SlipSearch:
        components = self._components
        has_slips = components.bundle.config(NextWordConfig).has_slips
        slips = components.bundle.json(SLIPS) if has_slips else {}
        return SlipSearch(components.vocabulary, components.manifest.script, slips)

    def _transliterated(self, roman: str) -> Reading:
        components, reading = self._components, Reading()
        if not TransliterationConfig.is_in(components.manifest):
            raise RequestError(
                "unsupported_job",
                f"{components.manifest.name} cannot transliterate; see GET /models.",
            )
        converter, vocabulary = components.converter, components.vocabulary
        # One search serves both, since the transducer remembers the whole word for its speller.
        _, beginnings = converter.transducer([roman, roman + UNFINISHED])
        ((keys, probabilities, fit),) = converter.spell_native([Typed(roman)])
        # The network accounts for each word's frequency, so divide that out of its probability
        # here.
        for key, probability in zip(keys, probabilities, strict=True):
            if (row := vocabulary.lexicon.row(key)) == ABSENT:
                form = " ".join(map(vocabulary.lexicon.display, key.split()))
                reading.others[key] = Other(form, fit * probability / vocabulary.corpus_size)
            else:
                reading.words[key] = (
                    fit * probability / max(vocabulary.lexicon.counts[row], UNSEEN_COUNT)
                )
        reading.spellings = dict(zip(keys, probabilities, strict=True))
        reading.beginnings = {key: _UNFINISHED_WORD * weight for key, weight in beginnings.items()}
        reading.typed = [*keys[:1], *sorted(beginnings, key=beginnings.__getitem__)[-1:]]
        return reading

    def _by_key(self, entries: tuple[str, ...]) -> Mapping[str, str]:
        normalise = self._components.tokeniser.normalise
        words = (word for entry in entries for word in entry.split())
        return {normalise(word): word for word in words if len(word) <= LONGEST_WORD}

    def _own_words(
        self, typed: str, reading: Reading, request: PredictNextRequest
    ) -> dict[str, Other]:
        forms = self._known(tuple(request.known_words))
        weights = {**reading.beginnings, typed: 1.0}
        starts = tuple(weights)
        found = {
            key: max(weight for start, weight in weights.items() if key.startswith(start))
            for key in forms
            if key.startswith(starts)
        }
        found |= {key: 1.0 for key in (*reading.words, *reading.others) if key in forms}
        if request.fuzzy and len(typed) >= _SHORTEST_WITH_A_SLIP:
            # The search for slips follows the lexicon, which need not have these words.
            for length in range(len(typed) - 1, len(typed) + 2):
                cut = {key: key[:length] for key in forms}
                for _, _, key in extract(
                    typed, cut, scorer=OSA.distance, score_cutoff=1, limit=None
                ):
                    found[key] = max(found.get(key, 0), _KNOWN_WITH_A_SLIP)
        share = min(_KNOWN_WORD, _ALL_KNOWN_WORDS / max(1, len(forms)))
        return {key: Other(forms[key], share * weight, True) for key, weight in found.items()}
