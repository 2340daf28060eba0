"""A bundle in service. Each of its jobs loads when it is first asked for."""

import math
import threading
from dataclasses import is_dataclass
from typing import Any

from lafz.bundles.bundle import damaged, verify
from lafz.engine.jobs import JOBS, AnyJob
from lafz.errors import BundleError, LafzError
from lafz.jobs.job import Answer, Answerer, Asked, Job, outcomes_of
from lafz.runtime.components import Components

_LONGEST_CAUSE = 500


class Model:
    def __init__(self, components: Components) -> None:
        self.components, self.manifest = components, components.manifest
        self.name, self.language = self.manifest.name, self.manifest.language
        self.digest = components.bundle.digest
        self.jobs = [job for job in JOBS if job.is_offered_by(self.manifest)]
        # A failure is kept too, or each text of a list would try the load again.
        self._answerers: dict[AnyJob, Answerer[Any, Any] | LafzError] = {}
        self._loading = threading.Lock()

    def answerer(self, job: Job[Asked, Answer]) -> Answerer[Asked, Any]:
        if job not in self._answerers:
            with self._loading:
                if job not in self._answerers:
                    self._answerers[job] = self._load(job)
        if isinstance(loaded := self._answerers[job], LafzError):
            raise loaded.with_traceback(None)
        return loaded

    def _load(self, job: AnyJob) -> Answerer[Any, Any] | LafzError:
        components = self.components
        try:
            verify(components.bundle)
            answerer, samples = job.load(components), list(job.warm_up(components))
            for size in components.runtime.warm_sizes:
                outcomes = outcomes_of(answerer(samples * size))
            if not all(map(_is_finite, outcomes)):
                raise damaged(components.bundle.folder, "its answers are not numbers")
        except LafzError as error:
            return error
        except Exception as error:  # ONNX Runtime's errors share no other base
            folder = components.bundle.folder
            return BundleError(
                f"The model in {folder} cannot be loaded: {repr(error)[:_LONGEST_CAUSE]}"
            )
        return answerer


def _is_finite(value: object) -> bool:
    """Return whether every number in an answer is finite. Damaged weights give NaN."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict | list | tuple):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)
