"""What every loaded model has, whatever its architecture."""

from collections.abc import Collection, Iterable

from lafz.bundles.bundle import Bundle
from lafz.bundles.manifest import Job
from lafz.errors import RequestError
from lafz.jobs.classification import Labeller
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.jobs.spelling.checker import Method
from lafz.runtime.cocnn import CnnvecSource
from lafz.runtime.graphs import Floats
from lafz.text.rows import Keys
from lafz.text.tokens import Token


class ServedModel:
    """Refuses every job. An architecture overrides those that it can do."""

    provider: str
    cnnvec_source: CnnvecSource | None = None

    def __init__(self, bundle: Bundle, tasks: Collection[str]) -> None:
        """`tasks` are the classifiers to load."""
        self.manifest = manifest = bundle.manifest
        self.name, self.language, self.digest = manifest.name, manifest.language, bundle.digest
        self.tasks = {name: task for name, task in manifest.tasks.items() if name in tasks}
        self.labellers = {name: Labeller(bundle, task) for name, task in self.tasks.items()}
        self.jobs: list[Job] = [job for job in manifest.jobs if job != "classify" or self.tasks]

    def predict_next(
        self, tokens: list[Token], prefix: str, top_k: int, allow_offensive: bool
    ) -> NextWords:
        raise unsupported_job(self.name, "predict-next")

    def spellcheck(
        self,
        text: str,
        tokens: list[Token],
        method: Method,
        top_k: int,
        known_words: Iterable[str],
        allow_offensive: bool,
        context: bool = True,
    ) -> SpellCheck:
        raise unsupported_job(self.name, "spellcheck")

    def classify(self, tokens: list[Token], task: str) -> Classification:
        raise unsupported_job(self.name, "classify")

    def settled(self, tokens: list[Token]) -> list[Token]:
        """The tokens as this model's word counts read them."""
        return tokens

    def network_logits(self, keys: Keys, task: str) -> Floats:
        raise unsupported_job(self.name, "classify")

    def fill_mask(
        self, before: list[Token], after: list[Token], top_k: int, allow_offensive: bool
    ) -> NextWords:
        raise unsupported_job(self.name, "fill-mask")


def unsupported_job(subject: str, job: Job) -> RequestError:
    return RequestError("unsupported_job", f"{subject} cannot do {job}; see GET /models.")
