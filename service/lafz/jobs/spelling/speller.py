"""Check texts: rank their rare words, rerank in context, and report what is flagged."""

from collections.abc import Sequence
from itertools import chain

from lafz.common.arrays import indices_by
from lafz.common.slices import Steps, gather, runs_of, select
from lafz.jobs.job import Slices
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS, KnownWords
from lafz.jobs.spelling.context.reranker import ContextReranker
from lafz.jobs.spelling.decisions.adjustments import Adjuster
from lafz.jobs.spelling.decisions.flagging import Limits, flagged
from lafz.jobs.spelling.decisions.safe_fixes import SafeFixes
from lafz.jobs.spelling.decisions.suggestions import Suggester
from lafz.jobs.spelling.findings import CheckedText, Finding
from lafz.jobs.spelling.ranking.word_ranker import WordRanker, in_text
from lafz.jobs.spelling.schema import SpellcheckRequest, SpellingConfig
from lafz.jobs.spelling.suspects import Suspect, is_one_word
from lafz.runtime.components import Components
from lafz.text.rows import runs_of_like_length
from lafz.text.tokens import Keys, Kind

_CHARACTERS_TOGETHER = 1024
_ERRORS_PER_RUN = 16
_ADJUSTED_PER_SLICE = 64


class Speller:
    def __init__(self, components: Components) -> None:
        self._components, self._config = components, components.bundle.config(SpellingConfig)
        self._word_ranker = WordRanker(components)
        self._rules, self._lexicon = self._word_ranker.rules, components.vocabulary.lexicon
        encoder, apply_above = self._word_ranker.phonetic_encoder, self._config.apply_above
        self._safe_fixes = SafeFixes(self._rules, self._lexicon, encoder, apply_above)
        self._reranker = ContextReranker(components, self._rules)

    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[CheckedText]:
        """Check the shortest texts first.

        Short texts with the same known words are ranked in one batch.
        """
        word_lists: dict[tuple[str, ...], KnownWords] = {(): NO_KNOWN_WORDS}
        lengths = [len(request.text) for request in requests]
        batch_size = self._components.runtime.run_size(_CHARACTERS_TOGETHER)
        for run in runs_of_like_length(lengths, batch_size, batch_size):
            for entries, indices in indices_by(
                tuple(requests[index].known_words) for index in run
            ).items():
                if entries not in word_lists:
                    word_lists[entries] = yield from self._known(entries)
                group = {run[i]: requests[run[i]] for i in indices}
                yield from self._check_together(group, word_lists[entries])

    def _check_together(
        self, requests: dict[int, SpellcheckRequest], known: KnownWords
    ) -> Slices[CheckedText]:
        texts = {}
        for index, request in requests.items():
            texts[index] = yield from self._components.keys(request.text)
        # Texts that are short enough to be together are too short to use it up.
        budget = Budget(sum(len(request.text) for request in requests.values()))
        ranked = yield from self._word_ranker(chain(*texts.values()), known, budget)
        suspects = {}
        for index, keys in texts.items():
            suspects[index] = yield from in_text(keys, ranked)
        in_context = [index for index, request in requests.items() if request.context]
        reranked = yield from self._reranker(
            [(texts[i], suspects[i]) for i in in_context], known, budget
        )
        suspects.update(zip(in_context, reranked, strict=True))
        for index, keys in texts.items():
            errors = yield from self._errors(requests[index], keys, suspects[index], known, budget)
            yield {index: CheckedText(errors, [*budget.warnings])}

    def _errors(
        self,
        request: SpellcheckRequest,
        keys: Keys,
        suspects: Sequence[Suspect],
        known: KnownWords,
        budget: Budget,
    ) -> Steps[list[Finding]]:
        components, alone = self._components, is_one_word(keys)
        limits = Limits.of(self._config, self._rules, request.strict, alone)
        if not (doubtful := (yield from select(suspects, limits.is_doubtful))):
            return []
        adjuster = Adjuster(self._rules, self._lexicon, keys, alone)
        merged = map(adjuster.merged, doubtful)
        adjusted = merged if request.strict else map(adjuster.given_repeats, merged)
        suspects = yield from flagged((yield from gather(adjusted, _ADJUSTED_PER_SLICE)), limits)
        if not suspects:
            return []

        tokens = yield from components.tokens(request.text)
        is_careless = self._safe_fixes.is_careless(suspects, len(keys))
        finder, size = self._word_ranker.candidates, components.runtime.run_size(_ERRORS_PER_RUN)
        suggest = Suggester(
            request, tokens, known, components, finder, limits, self._safe_fixes, is_careless
        )
        errors: list[Finding] = []
        for run in runs_of(suspects, size):
            errors += (run_errors := suggest(run))
            budget.count_suggestions(sum(len(error.suggestions) for error in run_errors))
            yield
        return errors

    def _known(self, entries: Sequence[str]) -> Steps[KnownWords]:
        """Normalise the user's word list like the text, so that case and encoding do not matter."""
        listed = "\n".join(entries)
        tokens = yield from self._components.tokens(listed)
        forms = {t.key: listed[t.start : t.end] for t in tokens if t.kind is Kind.WORD}
        return KnownWords(forms, self._word_ranker.phonetic_encoder, self._rules.morphology)
