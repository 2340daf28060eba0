"""Check texts: rank their rare words, rerank in context, and report what is flagged."""

from collections.abc import Sequence
from itertools import chain

from lafz.arrays import places_by
from lafz.errors import RequestError
from lafz.formats import read_prose
from lafz.jobs.job import Slices
from lafz.jobs.spelling.adjustments import Adjuster
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.context_reranker import ContextReranker
from lafz.jobs.spelling.decisions import Limits, flagged
from lafz.jobs.spelling.documents import in_source
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.schema import Misspelling, SpellCheck, SpellcheckRequest, SpellingConfig
from lafz.jobs.spelling.suggestions import Suggester
from lafz.jobs.spelling.suspects import Suspect, is_one_word
from lafz.jobs.spelling.word_ranker import WordRanker, in_text
from lafz.runtime.components import Components
from lafz.slices import Steps, gather, runs_of, select
from lafz.text.rows import runs_of_like_length
from lafz.text.scripts import LATIN, scripts_of
from lafz.text.tokens import UNKNOWN, Kind, Token, keys_of

_CHARACTERS_TOGETHER = 1024
_ERRORS_A_RUN = 16
_ADJUSTED_A_SLICE = 64


class SpellChecker:
    def __init__(self, components: Components) -> None:
        self._components, self._config = components, components.bundle.config(SpellingConfig)
        self._word_ranker = WordRanker(components)
        self._rules, self._lexicon = self._word_ranker.rules, components.vocabulary.lexicon
        self._reranker = ContextReranker(components, self._rules)

    def __call__(self, requests: Sequence[SpellcheckRequest]) -> Slices[SpellCheck]:
        """Shortest first. Short texts with the same known words have theirs ranked together."""
        word_lists: dict[tuple[str, ...], KnownWords] = {}
        room = self._components.runtime.run_size(_CHARACTERS_TOGETHER)
        for run in runs_of_like_length([len(request.text) for request in requests], room):
            for entries, places in places_by(tuple(requests[at].known_words) for at in run).items():
                if entries not in word_lists:
                    word_lists[entries] = yield from self._known(entries)
                group = {run[i]: requests[run[i]] for i in places}
                yield from self._check_together(group, word_lists[entries])

    def _check_together(
        self, requests: dict[int, SpellcheckRequest], known: KnownWords
    ) -> Slices[SpellCheck]:
        documents, texts, model = {}, {}, self._components.manifest
        for at, request in requests.items():
            try:
                documents[at] = prose = yield from read_prose(request.text, request.format)
                self._check_script(prose.text)
            except RequestError as fault:
                yield {at: fault}
            else:
                texts[at] = yield from self._own_tokens(prose.text)
        # Texts that are short enough to be together are too short to use it up.
        budget = Budget(sum(len(request.text) for request in requests.values()))
        ranked = yield from self._word_ranker(chain(*map(keys_of, texts.values())), known, budget)
        for at, tokens in texts.items():
            prose = documents[at]
            found = yield from self._errors(requests[at], prose.text, tokens, ranked, known, budget)
            errors, corrected = in_source(prose, found)
            yield {
                at: SpellCheck(model.language, model.name, corrected, errors, [*budget.warnings])
            }

    def _own_tokens(self, text: str) -> Steps[list[Token]]:
        """A sentence in another language is not read, so it is not corrected into this one."""
        tokens, model = (yield from self._components.tokens(text)), self._components.manifest
        if model.script != LATIN:
            return tokens
        foreign = yield from self._components.detector.foreign(tokens, model.language)
        return [
            t._replace(key=UNKNOWN) if t.kind is Kind.WORD and t in foreign else t for t in tokens
        ]

    def _errors(
        self,
        request: SpellcheckRequest,
        text: str,
        tokens: Sequence[Token],
        ranked: dict[str, Suspect],
        known: KnownWords,
        budget: Budget,
    ) -> Steps[list[Misspelling]]:
        keys, components = keys_of(tokens), self._components
        suspects = yield from in_text(keys, ranked)
        if request.context:
            suspects = yield from self._reranker(keys, suspects, known, budget)
        alone = is_one_word(keys)
        adjuster = Adjuster(self._rules, self._lexicon, keys, alone)
        limits = Limits.of(self._config, self._rules, request.strict, alone)
        merged = map(adjuster.merged, (yield from select(suspects, limits.is_doubtful)))
        adjusted = merged if request.strict else map(adjuster.given_repeats, merged)
        suspects = yield from flagged((yield from gather(adjusted, _ADJUSTED_A_SLICE)), limits)

        finder, size = self._word_ranker.candidates, components.runtime.run_size(_ERRORS_A_RUN)
        suggest = Suggester(request, text, tokens, known, components, finder, limits)
        errors: list[Misspelling] = []
        for run in runs_of(suspects, size):
            errors += (worded := suggest(run))
            budget.count_suggestions(sum(len(error.suggestions) for error in worded))
            yield
        return errors

    def _known(self, entries: Sequence[str]) -> Steps[KnownWords]:
        """They are read as text is, so they match however they are encoded or capitalised."""
        listed = "\n".join(entries)
        tokens = yield from self._components.tokens(listed)
        forms = {t.key: listed[t.start : t.end] for t in tokens if t.kind is Kind.WORD}
        return KnownWords(forms, self._word_ranker.phonetic_encoder, self._rules.morphology)

    def _check_script(self, text: str) -> None:
        scripts, model = scripts_of(text), self._components.manifest
        if scripts and model.script not in scripts:
            raise RequestError(
                "wrong_script",
                f"The text has no {model.script} letters, so it cannot be checked as "
                f"{model.language}. Name its own language or, if it is in a legacy font, convert "
                "it to Unicode.",
            )
