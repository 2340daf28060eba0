"""The components of a bundle that its jobs share. Each loads when it is first used."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import NGRAMS, SubwordsConfig
from lafz.bundles.lexicon import ABSENT, read_offensive_words
from lafz.bundles.manifest import Task
from lafz.bundles.ngram_table import NgramTable, ngram_table_struct
from lafz.bundles.word_list import Arrays
from lafz.common.slices import Steps, gather
from lafz.kernels import Struct
from lafz.runtime.detection.detector import Detector
from lafz.runtime.networks.classifier_inputs import ClassifierInputs, Encode, InWindows, in_rows
from lafz.runtime.networks.cocnn import Cocnn
from lafz.runtime.networks.language_model import LanguageModel
from lafz.runtime.networks.nearest import Nearest
from lafz.runtime.networks.ranker import Ranker, open_ranker
from lafz.runtime.networks.word_encoder import CnnvecSource, WordEncoder
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.sessions.graphs import ON_THE_CPU, Runtime
from lafz.runtime.storage.cnnvec_cache import CnnvecCache
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.ngrams import Ngrams
from lafz.runtime.words.subwords import Subwords
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.tokeniser import SHORT_TEXT, needs_resolving
from lafz.text.tokens import Keys, Token, keys_of
from lafz.text.withheld import Withheld

if TYPE_CHECKING:
    from lafz.runtime.transliteration.converter import Converter

Shared = TypeVar("Shared")


class TextEncoder(Protocol):
    """The interface that both kinds of vocabulary share: whole words, and subword pieces."""

    def count(self, key: str) -> int:
        """Return how often the corpus has the word."""

    def classifier_inputs(self, rows: Sequence[Keys]) -> ClassifierInputs: ...

    def sample_text(self) -> str:
        """Return a text that takes every path of a network, to warm it up."""


class Components:
    def __init__(
        self,
        bundle: Bundle,
        runtime: Runtime = ON_THE_CPU,
        cache: CnnvecCache | None = None,
        detector: Detector | None = None,
        cache_dir: Path | None = None,
    ) -> None:
        """All models share one cache and one detector."""
        self.detector = detector or Detector()
        self.bundle, self.manifest, self.tokeniser = bundle, bundle.manifest, bundle.tokeniser
        self.runtime, self._cache = runtime, cache or CnnvecCache()
        self.indexes = Indexes(bundle, cache_dir)
        self.graphs = BundleGraphs(bundle, runtime, self.indexes)
        self.cnnvec_source: CnnvecSource | None = None  # until the word encoder has loaded
        self._shared: dict[tuple[object, ...], Any] = {}

    def shared(self, kind: Callable[..., Shared], *names: str) -> Shared:
        """Return `kind(self, *names)`, which is made only once for all the jobs that use it."""
        if (key := (kind, *names)) not in self._shared:
            self._shared[key] = kind(self, *names)
        return cast(Shared, self._shared[key])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.bundle, self.indexes)

    @cached_property
    def subwords(self) -> Subwords:
        return Subwords(self.bundle)

    @cached_property
    def text_encoder(self) -> TextEncoder:
        return self.subwords if SubwordsConfig.is_in(self.manifest) else self.vocabulary

    @cached_property
    def word_encoder(self) -> WordEncoder:
        encoder = WordEncoder(self.graphs, self.vocabulary, self._cache)
        self.cnnvec_source = encoder.source
        return encoder

    @cached_property
    def nearest(self) -> Nearest:
        return Nearest(
            self.word_encoder.top_cnnvecs, self.vocabulary.top_rows != ABSENT, self.indexes
        )

    @cached_property
    def language_model(self) -> LanguageModel:
        return Cocnn(self.graphs, self.vocabulary, self.word_encoder)

    @cached_property
    def ngrams(self) -> Ngrams:
        return Ngrams(self.bundle, self.ngram_table(NGRAMS), self.vocabulary)

    @cached_property
    def converter(self) -> "Converter":
        from lafz.runtime.transliteration.converter import Converter  # few commands need it

        # Its search makes many small runs, each waiting for the last, which suits no GPU.
        return Converter(replace(self.graphs, runtime=ON_THE_CPU), self.vocabulary, self.ngrams)

    @cached_property
    def withheld(self) -> Withheld:
        listed = read_offensive_words(self.bundle)
        return Withheld(self.manifest.language, self.tokeniser.normalise, listed)

    def ngram_table(self, name: str) -> Struct:
        def read() -> Arrays:
            token_count = self.vocabulary.top_size + len(self.vocabulary.lexicon.words)
            with self.bundle.open(name) as file:
                return NgramTable.read(file, token_count).arrays()

        return ngram_table_struct(self.indexes(name, read))

    def classifier_inputs(self, task: Task) -> Encode:
        if task.learner and task.stages:
            return InWindows(self.graphs, self.vocabulary, task.learner, task.stages, not task.head)
        return partial(in_rows, self.text_encoder.classifier_inputs, self.runtime)

    def ranker(self, name: str, inputs: Sequence[str], columns: Sequence[str]) -> Ranker:
        return open_ranker(self.graphs, name, inputs, columns)

    def keys(self, text: str) -> Steps[list[str]]:
        """Return the keys of a text's tokens. This is faster than `tokens`."""
        if len(text) <= SHORT_TEXT:
            keys = keys_of(self.tokeniser.scan_without_spans(text))
            if not needs_resolving(keys):
                return keys
        return keys_of((yield from self.tokens(text)))

    def tokens(self, text: str) -> Steps[list[Token]]:
        """Tokenise a text as this model reads it."""
        scanned = yield from gather(self.tokeniser.scan(text))
        resolved = self.tokeniser.resolve(scanned, self.text_encoder.count)
        return scanned if resolved is scanned else (yield from gather(resolved))
