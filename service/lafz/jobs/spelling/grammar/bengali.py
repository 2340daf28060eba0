"""Bengali's exact rules: a pronoun with its verb, double plurals, and mixed registers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby

from lafz.common.slices import gather
from lafz.jobs.job import Slices
from lafz.jobs.spelling.checkers import Text, without_overlaps
from lafz.jobs.spelling.findings import CheckedText, Finding, finding_of
from lafz.jobs.spelling.grammar.bengali_verbs import FIRST, HONORIFIC, THIRD, Verbs
from lafz.languages import language_file, read_table
from lafz.languages.language import BengaliForms
from lafz.languages.rules import rules_of
from lafz.runtime.components import Components
from lafz.text.sentences import SENTENCE_ENDS
from lafz.text.tokens import LINE_START, NUMBER, Keys

BENGALI = "bn"

_Fix = tuple[str, int, str]  # a rule, the index of a token, and the word that should stand there

_RULES = "bn.pronoun-verb", "bn.double-plural", "bn.mixed-register"
_PRONOUN_VERB, _DOUBLE_PLURAL, _MIXED_REGISTER = _RULES
_LONGEST_CLAUSE, _FARTHEST_THIRD_PERSON = 14, 4  # tokens
_NEGATIONS = {"না", "নি", "কি", "তো", "কেন"}  # and other particles that may follow the verb
_CONDITIONAL, _INFINITIVE = "লে", "তে"
_COMMONER_THAN_ITS_PLURAL = 2
_FEWEST_SIGHTINGS = 3
_PLAINLY_SADHU = 2  # sadhu words for each cholito one; with fewer, cholito is suggested
_QUOTES = {'"', "'"}
_SADHU_VERB = re.compile("(?:[িই](?:য়াছ|তেছ)|[িই][লব])(?:|ি|ে|েন|াম|িল|িলে|িলাম|িলেন|ো)$")
_CHOLITO_VERB = re.compile("(?:[^গ]েছ|চ্ছ|[রলখড়কসনট]ছ)(?:ি|ে|েন|িল|িলাম|িলেন)$")
_CACHED_WORDS = 4096


class BengaliGrammar:
    def __init__(self, components: Components) -> None:
        forms = BengaliForms.model_validate(read_table(language_file(BENGALI, "forms.toml")))
        self._components, self._rules, self._forms = components, rules_of(BENGALI), forms
        self._count = components.vocabulary.count
        self._verbs = Verbs(forms.tenses, self._count)
        self._persons = {
            word: i for i, group in enumerate(forms.pronouns) for word in group.split()
        }
        self._patterns = [
            (re.compile(sadhu), cholito) for sadhu, cholito in forms.register_verbs.items()
        ]
        self._in_cholito = lru_cache(_CACHED_WORDS)(self._cholito_form)

    def __call__(self, texts: Sequence[Text]) -> Slices[CheckedText]:
        checked = {}
        for index, text in enumerate(texts):
            request, keys = text.request, text.keys
            is_wanted = any(text.wants(name, self._rules[name]) for name in _RULES)
            fixes = (
                list(filter(None, (yield from gather(self._fixes(keys), 64)))) if is_wanted else []
            )
            tokens = (yield from text.tokens()) if fixes else []
            known = set(
                map(self._components.tokeniser.normalise, request.known_words if fixes else ())
            )
            findings: list[Finding] = [
                finding_of(
                    name, self._rules[name], request.text, tokens[i].start, tokens[i].end, word
                )
                for name, i, word in fixes
                if keys[i] not in known
            ]
            checked[index] = CheckedText(without_overlaps(findings), [])
        yield checked

    def _fixes(self, keys: Keys) -> Iterator[_Fix | None]:
        """Yield None after each sentence, so that the caller can pause."""
        start = 0
        for is_end, group in groupby(keys, SENTENCE_ENDS.__contains__):
            sentence = list(group)
            if not is_end:
                end = start + len(sentence)
                is_marked = end < len(keys) and keys[end] != LINE_START
                fixes = chain(
                    self._verb_fixes(sentence, is_marked),
                    self._plural_fixes(sentence),
                    self._register_fixes(sentence),
                )
                yield from ((name, start + index, word) for name, index, word in fixes)
                yield None
            start += len(sentence)

    def _verb_fixes(self, keys: Keys, is_marked: bool) -> Iterator[_Fix]:
        """The verb is checked only where no other subject can stand between it and the pronoun."""
        pronouns = [index for index, key in enumerate(keys) if key in self._persons]
        if not pronouns:
            return
        last = len(keys) - 1 - (keys[-1] in _NEGATIONS)
        first, forms = pronouns[-1], self._forms
        between = keys[first + 1 : last]
        if not 0 < last - first <= _LONGEST_CLAUSE or keys[last] in forms.not_verbs:
            return
        person, verb = self._persons[keys[first]], self._verbs.read(keys[last])
        # The last vowel of a form such as চেনো is often not written.
        with_vowel = self._verbs.read(f"{keys[last]}ো")
        if not verb or person in verb.persons or (with_vowel and person in with_vowel.persons):
            return
        # Two subjects take the verb of the lower person, and সে is also the word for "that".
        is_joined = (
            first > 1
            and keys[first - 1] in forms.conjunctions
            and not self._verbs.read(keys[first - 2])
        )
        has_other = any(self._persons[keys[i]] in verb.persons for i in pronouns[:-1])
        if (
            is_joined
            or has_other
            or (keys[first] == "সে" and len(between) > 0 and {FIRST, HONORIFIC} & verb.persons)
        ):
            return
        # A post with no marks may run sentences together, and then any noun could be the subject.
        if not is_marked and THIRD in verb.persons and len(between) > _FARTHEST_THIRD_PERSON:
            return
        if any(self._starts_a_clause(key, person) for key in between):
            return
        previous = keys[last - 1]
        if verb.is_simple_present and previous in forms.owners:
            return
        if keys[last] in forms.impersonal and (
            previous.endswith((_INFINITIVE, "া", "ো")) or not forms.owners.isdisjoint(between)
        ):
            return
        yield _PRONOUN_VERB, last, verb.forms[person]

    def _starts_a_clause(self, key: str, person: int) -> bool:
        if not key[0].isalpha() or key in self._forms.clause_starts:
            return key != NUMBER
        if key.endswith(("না", "নি")) and len(key) > 4 and self._verbs.read(key[:-2]):
            return True
        verb = None if key in self._forms.not_verbs else self._verbs.read(key)
        if not verb or key.endswith(_INFINITIVE):
            return False
        # The third person of the simple present is also a participle, as in করে.
        return person in verb.persons or not verb.is_simple_present or key.endswith(_CONDITIONAL)

    def _plural_fixes(self, keys: Keys) -> Iterator[_Fix]:
        quantifiers, count = self._forms.quantifiers, self._count
        for index in range(1, len(keys)) if not quantifiers.isdisjoint(keys) else ():
            if keys[index - 1] not in quantifiers:
                continue
            key = keys[index]
            stems = (
                key.removesuffix(end) for end in self._forms.plural_endings if key.endswith(end)
            )
            for stem in stems:
                is_noun = len(stem) > 2 and not self._verbs.read(f"{key[:-1]}ে")
                if is_noun and count(stem) > max(
                    _FEWEST_SIGHTINGS, _COMMONER_THAN_ITS_PLURAL * count(key)
                ):
                    yield _DOUBLE_PLURAL, index, stem
                    break

    def _register_fixes(self, keys: Keys) -> Iterator[_Fix]:
        """A sadhu story may quote speech in cholito, so a sentence with speech is left alone."""
        forms = list(map(self._in_cholito, keys))
        if not any(forms) or not (_QUOTES.isdisjoint(keys) and self._forms.speech.isdisjoint(keys)):
            return
        sadhu = [(index, form) for index, form in enumerate(forms) if form]
        cholito = [i for i, key in enumerate(keys) if not forms[i] and self._is_cholito(key)]
        if len(sadhu) > _PLAINLY_SADHU * len(cholito):
            sadhu = [(i, form) for i in cholito if (form := self._sadhu_form(keys[i]))]
        yield from ((_MIXED_REGISTER, index, form) for index, form in sadhu if cholito)

    def _sadhu_form(self, key: str) -> str | None:
        endings = key.replace("েছ", "িয়াছ"), key.replace("চ্ছ", "ইতেছ"), key.replace("ছ", "িতেছ")
        forms = (
            *self._forms.register_words,
            *endings,
            *(one.replace("ে", "া", 1) for one in endings),
        )
        return next(
            (form for form in forms if self._count(form) and self._in_cholito(form) == key), None
        )

    def _is_cholito(self, key: str) -> bool:
        looks_so = _CHOLITO_VERB.search(key) and not _SADHU_VERB.search(key)
        return key in self._forms.cholito_words or bool(looks_so and self._verbs.read(key))

    def _cholito_form(self, key: str) -> str | None:
        """Return None unless the word is sadhu."""
        if key in self._forms.register_words or not _SADHU_VERB.search(key):
            return self._forms.register_words.get(key)
        forms = (
            sadhu.sub(cholito, key, 1) for sadhu, cholito in self._patterns if sadhu.search(key)
        )
        verbs = (
            form
            for form in forms
            if self._count(form) > self._count(key) and self._verbs.read(form)
        )
        form = next(verbs, None)
        # A noun such as দাখিল, or a cholito verb such as করছিল, has the same ending.
        return (
            form
            if form
            and ("য়াছ" in key or "তেছ" in key or ("ছিল" not in key and self._verbs.read(key)))
            else None
        )
