"""Find words that do not agree with their sentence, with the tagger."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.grammar import CHANGES, GrammarConfig
from lafz.common.arrays import sigmoid
from lafz.common.slices import Steps, gather
from lafz.jobs.job import Slices
from lafz.jobs.spelling.checkers import Text
from lafz.jobs.spelling.findings import CheckedText, Finding, finding_of
from lafz.jobs.spelling.grammar.tagger import Tagger
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.languages.rules import rules_of
from lafz.runtime.components import Components
from lafz.text.forms import match_capitals
from lafz.text.rows import runs_of_like_length
from lafz.text.sentences import SENTENCE_ENDS, sentence_lengths
from lafz.text.tokens import Keys, Token

_TOKENS_PER_RUN, _FINDINGS_PER_SLICE = 512, 32
_LONGEST_SENTENCE = 256  # tokens; a longer one is read in parts
_FEWEST_TOKENS = 3
_ROUNDS = 3
_USUAL_SENTENCE, _LARGEST_BONUS = 20, 1.2  # tokens, and log-odds
_CONJUNCTION_WITHIN = 4  # tokens before the word
_CHARACTERS_TOGETHER = 4096
_POSTPOSITION_WITHIN, _VERB_WITHIN = 3, 3  # tokens after the word


class _Fix(NamedTuple):
    row: int  # of the form that is meant
    change: str
    odds: float


class Agreement:
    def __init__(self, components: Components) -> None:
        config = components.bundle.config(GrammarConfig)
        self._components, self._tagger = components, Tagger(components)
        self._language = components.manifest.language
        self._rules = rules_of(self._language)
        self._own_rules = [
            (name, rule)
            for name, rule in self._rules.items()
            if rule.kind == "grammar" and not rule.patterns
        ]
        self._postpositions, self._ergative = set(config.postpositions), set(config.ergative)
        self._conjunctions = set(config.conjunctions)
        self._is_end = np.zeros(len(self._tagger.forms), bool)
        self._is_end[self._tagger.rows(list(SENTENCE_ENDS))] = True
        self._is_end[0] = False

    def __call__(self, texts: Sequence[Text]) -> Slices[CheckedText]:
        size = self._components.runtime.run_size(_CHARACTERS_TOGETHER)
        for group in runs_of_like_length([len(text.request.text) for text in texts], size, size):
            rows = [texts[index].keys if self._is_wanted(texts[index]) else () for index in group]
            edges = list(accumulate(map(len, rows), initial=0))
            fixes, checked = (yield from self._fixes(list(chain(*rows)), edges[1:])), {}
            in_order = sorted(fixes.items())
            for index, (start, end) in zip(group, pairwise(edges), strict=True):
                text, findings = texts[index], []
                if own := {i - start: fix for i, fix in in_order if start <= i < end}:
                    tokens = yield from text.tokens()
                    found = self._findings(text.request, tokens, text.keys, own)
                    findings = yield from gather(found, _FINDINGS_PER_SLICE)
                checked[index] = CheckedText(findings, [])
            yield checked

    def _is_wanted(self, text: Text) -> bool:
        return any(starmap(text.wants, self._own_rules))

    def _fixes(self, keys: Keys, text_ends: Sequence[int]) -> Steps[dict[int, _Fix]]:
        """Mend each sentence's surest error, and read it again.

        Two words that disagree both look wrong, but only one of them should change.
        """
        fixes: dict[int, _Fix] = {}
        if len(keys) < _FEWEST_TOKENS:
            return fixes
        rows = self._tagger.rows(keys)
        is_end = self._is_end[rows]
        is_end[[end - 1 for end in text_ends]] = True
        waiting = list(_sentences(sentence_lengths(is_end)))
        capacity = self._components.runtime.run_size(_TOKENS_PER_RUN)
        for _ in range(_ROUNDS):
            changed = []
            for run in _runs(waiting, capacity):
                for sentence, index, fix in self._surest(rows, run):
                    if index not in fixes:
                        fixes[index], rows[index] = fix, fix.row
                        changed.append(sentence)
                yield
            waiting = changed
        return fixes

    def _surest(
        self, rows: NDArray[np.int32], sentences: Sequence[range]
    ) -> Iterator[tuple[range, int, _Fix]]:
        tagger, lengths = self._tagger, list(map(len, sentences))
        typed = np.concatenate([rows[one.start : one.stop] for one in sentences])
        asked, gains = tagger(typed, lengths)
        odds = gains + tagger.biases.take(typed.take(asked), 0)
        if odds.max(initial=-np.inf) <= -_LARGEST_BONUS:
            return
        ends = np.cumsum(lengths)
        numbers = ends.searchsorted(asked, "right")
        # A short sentence has fewer words that could be wrong, and the tagger reads it better.
        odds = (
            odds
            + np.log(_USUAL_SENTENCE / np.array(lengths)).clip(0, _LARGEST_BONUS)[numbers, None]
        )
        surest: dict[int, tuple[int, int]] = {}
        for place, column in sorted(zip(*(odds > 0).nonzero(), strict=True), key=odds.item):
            surest[numbers[place]] = place, column
        for number, (place, column) in surest.items():
            row, sentence = typed[asked[place]], sentences[number]
            change = CHANGES[tagger.changes[row, column]]
            fix = _Fix(int(tagger.forms[row, column]), change, odds.item(place, column))
            yield sentence, int(sentence.stop - ends[number] + asked[place]), fix

    def _findings(
        self,
        request: SpellcheckRequest,
        tokens: Sequence[Token],
        keys: Keys,
        fixes: dict[int, _Fix],
    ) -> Iterator[Finding]:
        """Fixes of neighbouring words are one finding, since each is right only with the other."""
        text, normalise = request.text, self._components.tokeniser.normalise
        known = set(map(normalise, request.known_words))
        runs: list[list[int]] = []
        for index, fix in fixes.items():
            if keys[index] in known or (
                fix.change != "gender" and self._has_two_subjects(keys, index)
            ):
                continue
            if (
                runs
                and runs[-1][-1] == index - 1
                and text[tokens[index - 1].end : tokens[index].start] == " "
            ):
                runs[-1].append(index)
            else:
                runs.append([index])
        for run in runs:
            words = (
                match_capitals(
                    self._tagger.spellings[fixes[i].row], text[tokens[i].start : tokens[i].end]
                )
                for i in run
            )
            first = max(run, key=lambda i: (fixes[i].change == "person", fixes[i].odds))
            name = self._rule_for(keys, first, fixes[first].change)
            span, confidence = (
                (tokens[run[0]].start, tokens[run[-1]].end),
                sigmoid(np.array(fixes[first].odds)),
            )
            yield finding_of(
                name, self._rules[name], text, *span, " ".join(words), float(confidence)
            )

    def _has_two_subjects(self, keys: Keys, index: int) -> bool:
        """As in "Ali and Bilal came". The tagger would make the verb agree with the nearer one."""
        before = keys[max(0, index - _CONJUNCTION_WITHIN) : index]
        is_plain = self._postpositions.isdisjoint([*before, *keys[index + 1 : index + 3]])
        return is_plain and not self._conjunctions.isdisjoint(before[:-1])

    def _rule_for(self, keys: Keys, index: int, change: str) -> str:
        if (general := f"{self._language}.agreement") in self._rules:
            return general
        after = keys[index + 1 : index + 1 + _POSTPOSITION_WITHIN]
        name = f"{'number' if change == 'case' else change}-agreement"
        if change != "person" and self._follows_an_agent(keys, index):
            name = "ergative"
        elif change == "case" and not self._postpositions.isdisjoint(after):
            name = "oblique-case"
        return f"{self._language}.{name}"

    def _follows_an_agent(self, keys: Keys, index: int) -> bool:
        """Whether the word is the verb that ends a clause with an ergative subject."""
        before = list(reversed(keys[max(0, index - _LONGEST_SENTENCE) : index]))
        clause = before[: next((i for i, key in enumerate(before) if key in SENTENCE_ENDS), None)]
        rows = self._tagger.rows([*keys[index + 1 : index + 1 + _VERB_WITHIN], "."])
        rest = rows[: self._is_end[rows].argmax()]
        is_last = len(rest) == 0 or (
            len(rest) == 1 and self._tagger.forms[rest[0], 1] > 0 and len(keys[index + 1]) <= 3
        )
        return bool(is_last) and not self._ergative.isdisjoint(clause)


def _sentences(lengths: Sequence[int]) -> Iterator[range]:
    start = 0
    for length in lengths:
        for first in (
            range(start, start + length, _LONGEST_SENTENCE) if length >= _FEWEST_TOKENS else ()
        ):
            yield range(first, min(first + _LONGEST_SENTENCE, start + length))
        start += length


def _runs(sentences: Sequence[range], capacity: int) -> Iterator[list[range]]:
    run, size = [], 0
    for sentence in sentences:
        run.append(sentence)
        if (size := size + len(sentence)) >= capacity:
            yield run
            run, size = [], 0
    if run:
        yield run
