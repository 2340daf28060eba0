"""Check texts: rank their rare words, rerank in context, and report what is flagged."""

from collections.abc import Sequence
from itertools import chain

from lafz.arrays import places_by
from lafz.errors import RequestError
from lafz.jobs.job import Slices
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.context_reranker import ContextReranker
from lafz.jobs.spelling.decisions import apply_corrections, flagged
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.schema import Misspelling, SpellCheck, SpellcheckRequest, SpellingConfig
from lafz.jobs.spelling.suggestions import Suggester
from lafz.jobs.spelling.suspects import Suspect
from lafz.jobs.spelling.word_ranker import WordRanker, in_text
from lafz.runtime.components import Components
from lafz.slices import Steps, runs_of
from lafz.text.rows import runs_of_like_length
from lafz.text.scripts import letters_by_script
from lafz.text.tokens import Kind, Token, keys_of

_CHARACTERS_TOGETHER = 1024
_ERRORS_A_RUN = 16


class SpellChecker:
    def __init__(self, components: Components) -> None:
        self._components, self._config = components, components.bundle.config(SpellingConfig)
        self._word_ranker, self._reranker = WordRanker(components), ContextReranker(components)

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
        texts = {}
        for at, request in requests.items():
            if fault := self._script_fault(request.text):
                yield {at: fault}
            else:
                texts[at] = yield from self._components.tokens(request.text)
        # Texts that are short enough to be together are too short to use it up.
        budget = Budget(sum(len(request.text) for request in requests.values()))
        ranked = yield from self._word_ranker(chain(*map(keys_of, texts.values())), known, budget)
        for at, tokens in texts.items():
            yield {at: (yield from self._check(requests[at], tokens, ranked, known, budget))}

    def _check(
        self,
        request: SpellcheckRequest,
        tokens: Sequence[Token],
        ranked: dict[str, Suspect],
        known: KnownWords,
        budget: Budget,
    ) -> Steps[SpellCheck]:
        keys, config, components = keys_of(tokens), self._config, self._components
        suspects = yield from in_text(keys, ranked)
        if request.context:
            suspects = yield from self._reranker(keys, suspects, known, budget)
        lexicon, finder = components.vocabulary.lexicon, self._word_ranker.candidates
        suggest = Suggester(request, tokens, known, lexicon, finder, config.apply_above)
        errors: list[Misspelling] = []
        size = components.runtime.run_size(_ERRORS_A_RUN)
        for run in runs_of((yield from flagged(suspects, config.flag_above)), size):
            errors += (worded := suggest(run))
            budget.count_suggestions(sum(len(error.suggestions) for error in worded))
            yield
        corrected, model = apply_corrections(request.text, errors), components.manifest
        return SpellCheck(model.language, model.name, corrected, errors, list(budget.warnings))

    def _known(self, entries: Sequence[str]) -> Steps[KnownWords]:
        """They are read as text is, so they match however they are encoded or capitalised."""
        listed = "\n".join(entries)
        tokens = yield from self._components.tokens(listed)
        forms = {t.key: listed[t.start : t.end] for t in tokens if t.kind is Kind.WORD}
        return KnownWords(forms, self._word_ranker.phonetic_encoder)

    def _script_fault(self, text: str) -> RequestError | None:
        scripts, model = letters_by_script(text), self._components.manifest
        if not scripts or model.script in scripts:
            return None
        return RequestError(
            "wrong_script",
            f"The text has no {model.script} letters, so it cannot be checked as {model.language}. "
            "Name its own language or, if it is in a legacy font, convert it to Unicode.",
        )
