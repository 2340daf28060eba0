"""Put a CoCNN's bundle together into what predicts words and checks spelling."""

import json
from functools import cached_property

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import Lexicon
from lafz.bundles.manifest import CONFUSIONS, CONTEXT_RANKER, NEXT_WORD_RANKER, NGRAMS, Spelling
from lafz.bundles.ngram_table import NgramTable
from lafz.jobs.next_word.evidence import Evidence, Shortlister
from lafz.jobs.next_word.guess import Guesser
from lafz.jobs.next_word.predictor import Guess, NextWordPredictor
from lafz.jobs.next_word.repeats import Repeats
from lafz.jobs.ngrams import Ngrams, Numbering
from lafz.jobs.ranking import RankerGraph
from lafz.jobs.spelling.checker import SpellChecker
from lafz.jobs.spelling.context import ContextReader
from lafz.jobs.spelling.doubts import DoubtFinder
from lafz.jobs.spelling.hearings import Hearings
from lafz.jobs.spelling.judges import ContextRanker, FixedWeights, Judge
from lafz.jobs.spelling.misplaced import Misplaced
from lafz.jobs.spelling.spaces import Spaces
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Graph, Runtime


class Parts:
    """Training sets `bundle` anew as its draft grows, and builds each part from those before."""

    def __init__(self, bundle: Bundle, runtime: Runtime, cache: CnnvecCache) -> None:
        self.bundle, self._runtime = bundle, runtime
        self.network = Cocnn(bundle, runtime, cache)
        self.lexicon = Lexicon.read(bundle)
        self.numbering = Numbering(self.network, self.lexicon)
        self.guesser = Guesser(self.network, self.lexicon, self.numbering)

    @cached_property
    def ngrams(self) -> Ngrams:
        counted = self.bundle.manifest.ngrams
        assert counted, "only a bundle with n-grams has the parts that ask for them"
        return Ngrams(self.numbering, NgramTable.read(self.bundle.path(NGRAMS)), counted.order)

    def predictor(self) -> NextWordPredictor:
        if (counted := self.bundle.manifest.ngrams) is None:
            return self.predictor_by(Repeats(self.guesser, self.lexicon, self.numbering))
        ranker = self._ranker(NEXT_WORD_RANKER, counted.features)
        return self.predictor_by(Evidence(Shortlister(self.guesser, self.ngrams), ranker))

    def predictor_by(self, guess: Guess) -> NextWordPredictor:
        return NextWordPredictor(self.guesser.completer, self.lexicon, guess)

    def doubt_finder(self, spelling: Spelling) -> DoubtFinder:
        return DoubtFinder(self.bundle, spelling, self.network, self.lexicon, self._runtime)

    def hearings(self) -> Hearings:
        confusions = json.loads(self.bundle.text(CONFUSIONS))
        return Hearings(
            self.ngrams,
            Spaces(self.ngrams, self.lexicon),
            Misplaced(self.ngrams, confusions),
            ContextReader(self.network),
        )

    def checker(self, spelling: Spelling) -> SpellChecker:
        finder = self.doubt_finder(spelling)
        judge: Judge
        if features := spelling.context_features:
            judge = ContextRanker(self.hearings(), self._ranker(CONTEXT_RANKER, features))
        else:
            judge = FixedWeights(ContextReader(self.network), spelling.context_weights)
        return SpellChecker(finder, judge, spelling, self.lexicon)

    def _ranker(self, name: str, features: list[str]) -> RankerGraph:
        return RankerGraph(Graph(self.bundle.path(name), self._runtime), features)
