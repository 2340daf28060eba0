"""Prediction, spelling, classification and transliteration for Bengali, Hindi and Urdu."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lafz.library import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The library is imported late, since training reads `lafz.text` with no ONNX Runtime."""
    # An import of a submodule asks for its name here first.
    if name == "__all__" or name[:1].isupper():
        return getattr(import_module("lafz.library"), name)
    raise AttributeError(f"module 'lafz' has no attribute {name!r}")
