"""All that training may use of the serving code, beside `text`, `bundles` and `languages`.

A ranker must learn from the very features that it will be given, so training computes them here.
"""

from collections.abc import Sequence
from pathlib import Path

from lafz.bundles.bundle import Bundle
from lafz.bundles.manifest import Stages
from lafz.engine.engine import Engine
from lafz.engine.settings import read_settings
from lafz.jobs.classification.evaluation import Evaluation
from lafz.jobs.fill_mask.schema import MASK_FILLER, MaskedModelConfig
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.transliteration.job import TRANSLITERATE
from lafz.jobs.transliteration.schema import TransliterateRequest
from lafz.kernels import packed_rows, unpacked
from lafz.runtime.classification.classifier import Classifier
from lafz.runtime.components import Components
from lafz.runtime.detection.identifier import SentenceFeatures, identifier_key
from lafz.runtime.detection.latin import LatinDetector, text_features, word_features
from lafz.runtime.networks.ranker import KernelRanker
from lafz.runtime.networks.windows import Windows, lay_out
from lafz.runtime.sessions.graphs import Graph
from lafz.text.passages import parts_of
from lafz.text.tokens import Keys

__all__ = [
    "MASK_FILLER",
    "Classifier",
    "Components",
    "Evaluation",
    "Graph",
    "KernelRanker",
    "LatinDetector",
    "MaskedModelConfig",
    "SentenceFeatures",
    "find_language_model",
    "identifier_key",
    "text_features",
    "transliterate",
    "windows_of",
    "word_features",
]


def windows_of(rows: Sequence[Keys], stages: Stages, every: bool) -> tuple[list[str], Windows]:
    """Return the distinct keys, and the windows for each row's last state or for `every` state."""
    distinct, windows = lay_out(packed_rows(rows), stages, every)
    return unpacked(distinct), windows


def transliterate(texts: Sequence[str], to: str, bundle: Bundle) -> list[str]:
    """Transliterate texts, with `bundle` for its language and the shipped models for the others."""
    engine = _engine([bundle.folder])
    is_own = to.removesuffix("-Latn") == bundle.manifest.language
    lines = [" ".join(text.split()) for text in texts]
    options = TransliterateRequest(
        text="", to=to, top_k=1, model=bundle.manifest.name if is_own else None
    )
    parts = parts_of("\n".join(lines), engine.settings.max_characters)
    asked = (options.model_copy(update={"text": part}) for _, part in parts)
    return "".join(engine.ask(TRANSLITERATE, one).transliterated for one in asked).split("\n")[
        : len(lines)
    ]


def _engine(folders: list[Path] | None) -> Engine:
    return Engine(read_settings(models=folders, device="cpu"), defer=True)


def find_language_model(
    text: str, language: str, name: str | None, folders: list[Path] | None
) -> Bundle:
    """The one that `/predict-next` would use."""
    request = PredictNextRequest(text=text, language=language, model=name)
    return _engine(folders).model_for(request).components.bundle
