"""Choose the CoCNN that a user's classifier starts from."""

from pathlib import Path

from lafz.bundles.bundle import SHIPPED, Bundle, find_bundles, read_bundle
from lafz.errors import LafzError
from lafz.jobs.engine import Engine
from lafz.jobs.requests import PredictNextRequest
from lafz.settings import read_settings
from lafz_training.own.labelled import Split

_TEXTS_THAT_SHOW_SCRIPT = 1000


def choose_base(
    split: Split, language: str, name: str | None, folders: list[Path] | None
) -> Bundle:
    """As `/predict-next` would choose, since that is the job of a language model."""
    settings = read_settings(models=folders, device="cpu")
    sample = split.train[:: 1 + len(split.train) // _TEXTS_THAT_SHOW_SCRIPT]
    text = "\n".join(text for text, _ in sample)
    try:
        request = PredictNextRequest(text=text, language=language, model=name)
        chosen = Engine(settings, defer=True).model_for("predict-next", request)
    except LafzError as error:
        raise LafzError(f"Found no CoCNN language model to start from. {error}") from None
    bundles = map(read_bundle, find_bundles([SHIPPED, *settings.models]))
    return next(bundle for bundle in bundles if bundle.digest == chosen.digest)
