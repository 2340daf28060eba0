"""Choose the CoCNN that a user's classifier starts from."""

from pathlib import Path

from lafz.bundles.bundle import Bundle
from lafz.errors import LafzError, RequestError
from lafz_training.own.labelled import Split

_TEXTS_THAT_SHOW_SCRIPT = 1000


def choose_base(
    split: Split, language: str, name: str | None, folders: list[Path] | None
) -> Bundle:
    # Imported late, so that `lafz-train pretrain` runs with no ONNX Runtime.
    from lafz_training.toolkit import find_language_model

    sample = split.train[:: 1 + len(split.train) // _TEXTS_THAT_SHOW_SCRIPT]
    try:
        return find_language_model("\n".join(text for text, _ in sample), language, name, folders)
    except RequestError as error:
        raise LafzError(f"Found no CoCNN language model to start from. {error}") from None
