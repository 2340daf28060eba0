"""Next-word prediction, spelling and classification for Bengali, Hindi and Roman Urdu."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lafz.errors import LafzError, RequestError
    from lafz.jobs.results import (
        Classification,
        Misspelling,
        NextWords,
        Prediction,
        SpellCheck,
        Suggestion,
    )
    from lafz.library import Lafz

__all__ = [
    "Classification",
    "Lafz",
    "LafzError",
    "Misspelling",
    "NextWords",
    "Prediction",
    "RequestError",
    "SpellCheck",
    "Suggestion",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, since training reads `lafz.text` where ONNX Runtime is absent."""
    if name not in __all__:
        raise AttributeError(f"module 'lafz' has no attribute {name!r}")
    from lafz import errors, library
    from lafz.jobs import results

    return next(getattr(m, name) for m in (errors, results, library) if hasattr(m, name))
