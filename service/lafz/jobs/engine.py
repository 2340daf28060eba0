"""The jobs, from a request to its answer."""

from collections.abc import Sequence

from lafz.bundles.bundle import SHIPPED
from lafz.errors import RequestError, TooLargeError
from lafz.jobs.catalogue import Catalogue
from lafz.jobs.loading import load_models
from lafz.jobs.requests import (
    MASK,
    ClassifyRequest,
    FillMaskRequest,
    PredictNextRequest,
    SpellcheckRequest,
)
from lafz.jobs.results import Classification, NextWords, SpellCheck
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import choose_runtime
from lafz.settings import Settings
from lafz.text.scripts import letters_by_script, main_script
from lafz.text.tokens import Token, tokenise


class Engine:
    """Safe to call from several threads: nothing in it changes once it is loaded."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        url = settings.redis_url
        self.cache = CnnvecCache(url.get_secret_value() if url else None)
        runtime = choose_runtime(settings.device, settings.threads)
        self.models = load_models(
            [SHIPPED, *settings.models], settings.exclude, runtime, self.cache
        )
        self._catalogue = Catalogue(self.models)

    def predict_next(self, request: PredictNextRequest) -> NextWords:
        prefix = request.prefix.strip()
        tokens = self._tokens("text", request.text)
        script = main_script(request.text + prefix, tokens + self._tokens("prefix", prefix))
        model = self._catalogue.choose("predict-next", request.language, request.model, script)
        return model.predict_next(tokens, prefix, request.top_k, request.allow_offensive)

    def spellcheck(self, request: SpellcheckRequest) -> SpellCheck:
        self._check_size("known_words", request.known_words)
        tokens = self._tokens("text", request.text)
        script = main_script(request.text, tokens)
        model = self._catalogue.choose("spellcheck", request.language, request.model, script)
        return model.spellcheck(
            request.text,
            tokens,
            request.method,
            request.top_k,
            request.known_words,
            request.allow_offensive,
            request.context,
        )

    def classify(self, request: ClassifyRequest) -> Classification:
        tokens = self._tokens("text", request.text)
        if not letters_by_script(request.text):
            raise RequestError("no_words", "The text has no word to classify.")
        script = main_script(request.text, tokens)
        model = self._catalogue.choose(
            "classify", request.language, request.model, script, request.task
        )
        return model.classify(tokens, request.task)

    def fill_mask(self, request: FillMaskRequest) -> NextWords:
        self._check_size("text", [request.text])
        if (masks := request.text.count(MASK)) != 1:
            raise RequestError(
                "one_mask_needed",
                f"The text has {masks or 'no'} masks. Write {MASK}, in capitals, exactly once.",
            )
        left, right = request.text.split(MASK)
        before, after = tokenise(left), tokenise(right)
        script = main_script(left + right, before + after)
        model = self._catalogue.choose("fill-mask", request.language, request.model, script)
        return model.fill_mask(before, after, request.top_k, request.allow_offensive)

    def _tokens(self, field: str, text: str) -> list[Token]:
        self._check_size(field, [text])
        return tokenise(text)

    def _check_size(self, field: str, texts: Sequence[str]) -> None:
        size, limit = sum(map(len, texts)), self.settings.max_characters
        if size > limit:
            raise TooLargeError(
                "text_too_long",
                f"`{field}` has {size:,} characters, and the limit is {limit:,}. "
                "Send less at a time, or raise LAFZ_MAX_CHARACTERS.",
            )
