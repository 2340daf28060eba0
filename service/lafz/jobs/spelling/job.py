"""/spellcheck"""

from lafz.bundles.grammar import GrammarConfig
from lafz.jobs.job import Job
from lafz.jobs.spelling.checkers import Checker, Checkers
from lafz.jobs.spelling.documents import plan_check
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest, SpellingConfig
from lafz.runtime.components import Components


def _load(components: Components) -> Checkers:
    from lafz.jobs.spelling.grammar.agreement import Agreement
    from lafz.jobs.spelling.grammar.bengali import BENGALI, BengaliGrammar
    from lafz.jobs.spelling.grammar.patterns import Patterns
    from lafz.jobs.spelling.speller import Speller

    model = components.manifest
    checkers: list[Checker] = [Patterns(model.language, model.script)]
    if GrammarConfig.is_in(model):
        checkers.append(Agreement(components))
    if model.language == BENGALI:
        checkers.append(BengaliGrammar(components))
    return Checkers(components, [*checkers, Speller(components)])


SPELLCHECK: Job[SpellcheckRequest, SpellCheck] = Job(
    name="spellcheck",
    summary="Errors of spelling, grammar and punctuation, and the text with its safe fixes.",
    request=SpellcheckRequest,
    answer=SpellCheck,
    is_offered_by=SpellingConfig.is_in,
    plan=plan_check,
    load=_load,
    warm_up=lambda components: [
        SpellcheckRequest(text=components.vocabulary.sample_text(), method="cosine")
    ],
)
