"""What every loaded model has, whatever its architecture."""

from collections.abc import Collection, Sequence

from lafz.bundles.bundle import Bundle
from lafz.bundles.manifest import Job
from lafz.errors import RequestError
from lafz.jobs.classification import Labeller
from lafz.jobs.requests import FillMaskRequest, PredictNextRequest, SpellcheckRequest
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.runtime.cocnn import CnnvecSource
from lafz.runtime.graphs import Floats
from lafz.text.rows import Keys, keys_to_read, runs_of_like_length
from lafz.text.tokens import Token

Tokens = list[Token]

_TOKENS_A_RUN = 512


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

    def predict_next(self, texts: Sequence[tuple[PredictNextRequest, Tokens]]) -> list[NextWords]:
        raise unsupported_job(self.name, "predict-next")

    def spellcheck(self, texts: Sequence[tuple[SpellcheckRequest, Tokens]]) -> list[SpellCheck]:
        raise unsupported_job(self.name, "spellcheck")

    def fill_mask(self, texts: Sequence[tuple[FillMaskRequest, Tokens, Tokens]]) -> list[NextWords]:
        """Each has the tokens before its mask, and those after it."""
        raise unsupported_job(self.name, "fill-mask")

    def classify(self, texts: Sequence[Tokens], task: str) -> list[Classification]:
        rows = [keys_to_read(self.settled(tokens)) for tokens in texts]
        answers = {}
        for run in runs_of_like_length([len(keys) for keys, _ in rows], _TOKENS_A_RUN):
            logits, cut = self.read([rows[at][0] for at in run], task)
            for at, own, is_cut in zip(run, logits, cut, strict=True):
                keys, more_words = rows[at]
                scores = self.labellers[task].scores(keys, own)
                answers[at] = Classification(
                    self.language, task, self.name, next(iter(scores)), scores, more_words or is_cut
                )
        return [answers[at] for at in range(len(texts))]

    def network_logits(self, keys: Keys, task: str) -> Floats:
        logits: Floats = self.read([keys], task)[0][0]
        return logits

    def read(self, rows: Sequence[Keys], task: str) -> tuple[Floats, Sequence[bool]]:
        """Each row's logits by the network, and whether it left some of the row unread."""
        raise unsupported_job(self.name, "classify")

    def settled(self, tokens: Tokens) -> Tokens:
        """The tokens as this model's word counts read them."""
        return tokens


def unsupported_job(subject: str, job: Job) -> RequestError:
    return RequestError("unsupported_job", f"{subject} cannot do {job}; see GET /models.")
