"""Check texts: rank their rare words, rerank in context, and report what is flagged."""

from collections.abc import Sequence

from lafz.common.arrays import indices_by
from lafz.common.slices import Steps, gather, runs_of, select
from lafz.jobs.job import Slices
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS, KnownWords
from lafz.jobs.spelling.checkers import Text
from lafz.jobs.spelling.context.reranker import ContextReranker
from lafz.jobs.spelling.decisions.adjustments import Adjuster
from lafz.jobs.spelling.decisions.flagging import Limits, flagged, least_doubts
from lafz.jobs.spelling.decisions.safe_fixes import SafeFixes
from lafz.jobs.spelling.decisions.suggestions import Suggester
from lafz.jobs.spelling.findings import CheckedText, Finding
from lafz.jobs.spelling.passage import Passage, PassageReader
from lafz.jobs.spelling.ranking.word_ranker import WordRanker
from lafz.jobs.spelling.schema import SpellingConfig
from lafz.jobs.spelling.suspects import Suspect
from lafz.runtime.components import Components
from lafz.text.rows import runs_of_like_length
from lafz.text.tokens import Kind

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
        self._read = PassageReader(components, self._config.trusted_count)
        self._reranker = ContextReranker(components, self._rules, least_doubts(self._config))

    def __call__(self, texts: Sequence[Text]) -> Slices[CheckedText]:
        """Check the shortest texts first. Short texts with the same options are ranked together."""
        word_lists: dict[tuple[str, ...], KnownWords] = {(): NO_KNOWN_WORDS}
        lengths = [len(text.request.text) for text in texts]
        batch_size = self._components.runtime.run_size(_CHARACTERS_TOGETHER)
        for run in runs_of_like_length(lengths, batch_size, batch_size):
            requests = (texts[index].request for index in run)
            options = ((tuple(request.known_words), request.context) for request in requests)
            for (entries, in_context), indices in indices_by(options).items():
                if entries not in word_lists:
                    word_lists[entries] = yield from self._known(entries)
                group = {run[i]: texts[run[i]] for i in indices}
                yield from self._check_together(group, word_lists[entries], in_context)

    def _check_together(
        self, texts: dict[int, Text], known: KnownWords, in_context: bool
    ) -> Slices[CheckedText]:
        passages = [self._read(text.keys) for text in texts.values()]
        # Texts that are short enough to be together are too short to use it up.
        budget = Budget(sum([len(text.request.text) for text in texts.values()]))
        ranked = yield from self._word_ranker(passages, known, budget)
        if in_context:
            weighed = yield from self._reranker(passages, ranked, known, budget)
        else:
            weighed = []
            for passage in passages:
                weighed.append((yield from gather(ranked.alone(passage), _ADJUSTED_PER_SLICE)))
        for (index, text), passage, suspects in zip(texts.items(), passages, weighed, strict=True):
            suspects += yield from gather(ranked.settled_in(passage))
            errors = (
                (yield from self._errors(text, passage, suspects, known, budget))
                if suspects
                else []
            )
            yield {index: CheckedText(errors, [*budget.warnings])}

    def _errors(
        self,
        text: Text,
        passage: Passage,
        suspects: Sequence[Suspect],
        known: KnownWords,
        budget: Budget,
    ) -> Steps[list[Finding]]:
        components, request, keys, alone = (
            self._components,
            text.request,
            text.keys,
            passage.is_one_word,
        )
        limits = Limits.of(self._config, self._rules, request.strict, alone)
        if not (doubtful := (yield from select(suspects, limits.is_doubtful))):
            return []
        adjuster = Adjuster(self._rules, self._lexicon, keys, alone)
        merged = map(adjuster.merged, doubtful)
        adjusted = merged if request.strict else map(adjuster.given_repeats, merged)
        suspects = yield from flagged((yield from gather(adjusted, _ADJUSTED_PER_SLICE)), limits)
        if not suspects:
            return []

        tokens = yield from text.tokens()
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
