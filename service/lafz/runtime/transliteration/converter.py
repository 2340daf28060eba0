"""From a text to the spellings of its words in the other script."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from lafz.bundles.components import (
    TO_NATIVE,
    TO_ROMAN,
    TRANSLITERATION_RANKER,
    TransliterationConfig,
)
from lafz.bundles.lexicon import Mark
from lafz.common.lru_cache import LruCache
from lafz.common.slices import Steps, gather, runs_of
from lafz.languages import full_stop, romanisation_of, spelling_rules
from lafz.runtime.networks.ranker import open_ranker
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.transliteration.affixes import Affixes, Converted
from lafz.runtime.transliteration.context import in_context
from lafz.runtime.transliteration.proposals import FEATURES, NativeSpeller, Proposer
from lafz.runtime.transliteration.sibling import SiblingSpeller
from lafz.runtime.transliteration.source_words import SourceWords
from lafz.runtime.transliteration.spellers import RomanSpeller, Spellings, Typed
from lafz.runtime.transliteration.tables import Tables
from lafz.runtime.transliteration.transducer import Transducer
from lafz.runtime.words.ngrams import Ngrams
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.scripts import is_word_in
from lafz.text.tokens import LINE_START, Kind, Token

_Speller = Callable[[Sequence[Typed]], list[Spellings]]

_WORDS_PER_RUN = 48
_TOKENS_PER_PASSAGE = 128
_CACHED_WORDS = 2**12
_COMMON_SHARE = 1e-4
_STOPS = ".।۔"


def _spelt(speller: _Speller, words: Sequence[Typed]) -> Steps[dict[Typed, Spellings]]:
    """Spell the words. Those of similar length run together."""
    found: dict[Typed, Spellings] = {}
    for run in runs_of(sorted(set(words), key=lambda w: (len(w.key), w)), _WORDS_PER_RUN):
        found.update(zip(run, speller(run), strict=True))
        yield
    return found


class Converter:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, ngrams: Ngrams) -> None:
        self._graphs, self._vocabulary, self._ngrams = graphs, vocabulary, ngrams
        bundle = graphs.bundle
        self._config, self._tokeniser = bundle.config(TransliterationConfig), bundle.tokeniser
        self._tables = Tables(bundle, graphs.indexes)
        language, script = bundle.manifest.language, bundle.manifest.script
        self._joins = {*self._tables.joins, *romanisation_of(language).sibling_joins}
        self._stop = full_stop(language)
        self._source = SourceWords(language, script, self._tokeniser, vocabulary.count)
        self._affixes = Affixes(language, script, vocabulary.count, self._tables.english)
        self._common = _COMMON_SHARE * vocabulary.corpus_size
        symbols = self._tables.symbols[TO_NATIVE]
        transducer = Transducer(graphs, TO_NATIVE, symbols, vocabulary.prefixes)
        self.transducer = LruCache[str, dict[str, float]](_WORDS_PER_RUN).memoize(transducer)
        self.proposer = Proposer(
            self.transducer,
            self._tables,
            vocabulary,
            self._tokeniser.normalise,
            spelling_rules(language).variants,
        )

    @cached_property
    def spell_native(self) -> _Speller:
        ranker = open_ranker(self._graphs, TRANSLITERATION_RANKER, self._config.features, FEATURES)
        return LruCache[Typed, Spellings](_CACHED_WORDS).memoize(
            NativeSpeller(self.proposer, ranker)
        )

    @cached_property
    def _spell_roman(self) -> _Speller:
        transducer = Transducer(self._graphs, TO_ROMAN, self._tables.symbols[TO_ROMAN])
        return LruCache[Typed, Spellings](_CACHED_WORDS).memoize(
            RomanSpeller(transducer, self._tables)
        )

    @cached_property
    def _spell_sibling(self) -> _Speller:
        language, indexes = self._graphs.bundle.manifest.language, self._graphs.indexes
        speller = SiblingSpeller(language, self._vocabulary, self._tables, indexes)
        return LruCache[Typed, Spellings](_CACHED_WORDS).memoize(speller)

    def tokens(self, text: str) -> Steps[list[Token]]:
        return gather(self._source.tokens(text))

    def to_roman(self, tokens: Sequence[Token], kept: Container[Token]) -> Steps[list[Converted]]:
        script = self._graphs.bundle.manifest.script
        words = yield from gather(
            t for t in tokens if t.kind is Kind.WORD and is_word_in(t.key, script) and t not in kept
        )
        found = yield from _spelt(self._spell_roman, [Typed(word.key) for word in words])
        return (yield from gather(Converted(t.start, t.end, found[Typed(t.key)]) for t in words))

    def to_native(
        self, text: str, tokens: Sequence[Token], kept: Container[Token]
    ) -> Steps[list[Converted]]:
        words = yield from gather(
            None if token in kept else self._source.typed(text, tokens, index)
            for index, token in enumerate(tokens)
        )
        joined = yield from gather(self._joinable(text, tokens, words))
        wanted = [*filter(None, words), *filter(None, joined)]
        found = yield from _spelt(self.spell_native, [one for one in wanted if not one.is_sibling])
        if of_sibling := [one for one in wanted if one.is_sibling]:
            found |= yield from _spelt(self._spell_sibling, of_sibling)
        indices = yield from gather(self._indices(tokens, words, joined, found.__getitem__))
        converted: list[Converted] = []
        for _, line in groupby(indices, lambda index: index is not None):
            for passage in runs_of(list(filter(None, line)), _TOKENS_PER_PASSAGE):
                converted += self._with_neighbours(passage)
                yield
        return list(filter(None, (yield from gather(self._affixes(text, tokens, converted)))))

    def _joinable(
        self, text: str, tokens: Sequence[Token], words: Sequence[Typed | None]
    ) -> Iterator[Typed | None]:
        """Find the pairs of neighbouring words that the script tends to write as one."""
        for index, (a, b) in enumerate(zip(words, [*words[1:], None], strict=False)):
            is_pair = a and b and text[tokens[index].end : tokens[index + 1].start] == " "
            patterns = (f"{a.key} {b.key}", f"* {b.key}", f"{a.key} *") if a and b else ()
            is_joined = is_pair and not self._joins.isdisjoint(patterns)
            yield Typed(a.key + b.key, is_sibling=a.is_sibling) if a and b and is_joined else None

    def _indices(
        self,
        tokens: Sequence[Token],
        words: Sequence[Typed | None],
        joined: Sequence[Typed | None],
        spell: Callable[[Typed], Spellings],
    ) -> Iterator[tuple[Converted, bool] | None]:
        """Yield each token with whether it changes, and None at a line break."""
        lexicon, taken = self._vocabulary.lexicon, -1
        for index, (token, word, both) in enumerate(zip(tokens, words, joined, strict=True)):
            if index == taken:
                continue
            whole = spell(both).keys[0] if both else ""
            if both and lexicon.count(whole) and not lexicon.has(whole, Mark.MISSPELT):
                taken = index + 1
                yield Converted(token.start, tokens[taken].end, spell(both)), True
            elif word:
                yield Converted(token.start, token.end, spell(word)), True
            elif token.kind is Kind.LINE_BREAK:
                yield None
            else:
                key = self._stop if token.key in _STOPS else token.key
                yield Converted(token.start, token.end, Spellings([key])), False

    def _with_neighbours(self, passage: Sequence[tuple[Converted, bool]]) -> Iterator[Converted]:
        changed = [index for index, changes in passage if changes]
        # A word alone is seldom a line's start, unless it is as common as मैं and में are.
        counts = map(self._vocabulary.count, passage[0][0].spellings.keys[:2])
        if not changed or (len(passage) == 1 and min(counts) < self._common):
            yield from changed
            return
        line = [Spellings([LINE_START]), *(index.spellings for index, _ in passage)]
        _, *revised = in_context(line, self._ngrams, self._config.context_weight)
        for ((start, end, spellings), changes), weights in zip(passage, revised, strict=True):
            if changes:
                yield Converted(start, end, Spellings.best_of(spellings.keys, weights))
