"""/transliterate"""

from lafz.bundles.components import TransliterationConfig
from lafz.jobs.job import Answerer, Job
from lafz.jobs.transliteration.documents import plan_transliteration
from lafz.jobs.transliteration.schema import (
    TransliteratedWord,
    TransliterateRequest,
    Transliteration,
)
from lafz.runtime.components import Components


def _load(components: Components) -> Answerer[TransliterateRequest, list[TransliteratedWord]]:
    from lafz.jobs.transliteration.transliterator import Transliterator

    return Transliterator(components)


TRANSLITERATE: Job[TransliterateRequest, Transliteration] = Job(
    name="transliterate",
    summary="The text in a language's script or in Roman letters, with each word's spellings.",
    request=TransliterateRequest,
    answer=Transliteration,
    is_offered_by=TransliterationConfig.is_in,
    plan=plan_transliteration,
    load=_load,
    warm_up=lambda components: [
        TransliterateRequest(text="abra kadabra नाम نام", to=components.manifest.language),
        TransliterateRequest(
            text=components.vocabulary.sample_text(), to=f"{components.manifest.language}-Latn"
        ),
    ],
    reads_romanised=True,
    reads_sibling=True,
)
