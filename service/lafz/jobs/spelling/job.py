"""/spellcheck"""

from lafz.jobs.job import Job
from lafz.jobs.spelling.checkers import Checkers
from lafz.jobs.spelling.documents import plan_check
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest, SpellingConfig
from lafz.jobs.spelling.speller import Speller

SPELLCHECK: Job[SpellcheckRequest, SpellCheck] = Job(
    name="spellcheck",
    summary="Misspelt words with suggestions, and the text with the safe fixes applied.",
    request=SpellcheckRequest,
    answer=SpellCheck,
    is_offered_by=SpellingConfig.is_in,
    plan=plan_check,
    load=lambda components: Checkers([Speller(components)]),
    warm_up=lambda components: [
        SpellcheckRequest(text=components.vocabulary.sample_text(), method="cosine")
    ],
)
