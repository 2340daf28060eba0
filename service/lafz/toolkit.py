"""All that training may use of the serving code, beside `text`, `bundles` and `languages`.

A ranker must learn from the very features that it will be given, so training computes them here.
"""

from pathlib import Path

from lafz.bundles.bundle import Bundle
from lafz.engine.engine import Engine
from lafz.jobs.classification.classifier import Classifier
from lafz.jobs.fill_mask.schema import MASK_FILLER, MaskedModelConfig
from lafz.jobs.next_word import fitting as next_word
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.spelling import fitting as spelling
from lafz.runtime.components import Components
from lafz.runtime.graphs import Graph
from lafz.settings import read_settings

__all__ = [
    "MASK_FILLER",
    "Classifier",
    "Components",
    "Graph",
    "MaskedModelConfig",
    "find_language_model",
    "next_word",
    "spelling",
]


def find_language_model(
    text: str, language: str, name: str | None, folders: list[Path] | None
) -> Bundle:
    """The one that `/predict-next` would use."""
    engine = Engine(read_settings(models=folders, device="cpu"), defer=True)
    request = PredictNextRequest(text=text, language=language, model=name)
    return engine.model_for(request).components.bundle
