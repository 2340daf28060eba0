"""Checkpoints: a run's weights, its optimiser's state, and the settings that it began with."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from lafz.common.atomic import replacing_path
from lafz.errors import LafzError

FORMAT_VERSION = 1


class CheckpointError(LafzError):
    """A checkpoint cannot be resumed; the message names the file and the cause."""


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: dict[str, Any]  # all that decides the run's result, as JSON values

    def save(self, model: keras.Model) -> None:
        """Save the model and its optimiser.

        A kill during the write leaves the last checkpoint whole.
        """
        arrays = {name: variable.numpy() for name, variable in _variables(model).items()}
        header = json.dumps({"format_version": FORMAT_VERSION, "settings": self.settings})
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing_path(self.path) as draft, draft.open("wb") as file:
            np.savez(file, header=header, **arrays)

    def restore(self, model: keras.Model) -> None:
        try:
            with self.path.open("rb") as file, np.load(file) as saved:
                self._check(json.loads(saved["header"].item()))
                for name, variable in _variables(model).items():
                    variable.assign(saved[name])
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise CheckpointError(f"{self.path} is damaged; delete it to train anew.") from error

    def _check(self, header: dict[str, Any]) -> None:
        if header["format_version"] > FORMAT_VERSION:
            raise CheckpointError(f"{self.path} was written by a newer Lafz; upgrade to resume it.")
        # Only saved settings are compared, so a setting added in a later release is no change.
        if changed := _changes(header["settings"], json.loads(json.dumps(self.settings))):
            raise CheckpointError(
                f"{self.path} was trained with another {', '.join(changed)}. "
                "Undo the change, or delete that file to train anew."
            )


def weights_digest(weights: Iterable[NDArray[Any]]) -> str:
    """Stands, among a checkpoint's settings, for the weights that its run began with."""
    return hashlib.sha256(b"".join(weight.tobytes() for weight in weights)).hexdigest()


def _changes(saved: Any, current: Any, name: str = "") -> list[str]:
    if isinstance(saved, dict) and isinstance(current, dict):
        return [
            change
            for key, value in saved.items()
            for change in _changes(value, current.get(key), f"{name}.{key}".lstrip("."))
        ]
    return [] if saved == current else [name]


def _variables(model: keras.Model) -> dict[str, keras.Variable]:
    weights = {weight.path: weight for weight in model.weights}
    # Keras numbers its random generators across the process, so their paths are not stable.
    generators = [variable for variable in model.variables if variable.path not in weights]
    return {
        **weights,
        **{f"random/{i}": variable for i, variable in enumerate(generators)},
        **{f"optimiser/{variable.name}": variable for variable in model.optimizer.variables},
    }
