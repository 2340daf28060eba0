"""The routes under /v2 and /editor/v2."""

from http import HTTPStatus
from typing import Any, NamedTuple

from fastapi import APIRouter, FastAPI, Response
from fastapi import Request as Http
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException

from lafz.api.callers import Keys
from lafz.api.errors import LANGUAGETOOL
from lafz.api.routes.languagetool.form import Check, read_fields
from lafz.api.routes.languagetool.report import language_entry, report
from lafz.api.routes.languagetool.rules import Json
from lafz.api.scheduling.dispatch import Dispatcher
from lafz.engine.engine import Engine
from lafz.errors import RequestError
from lafz.jobs.detection.job import DETECT_LANGUAGE
from lafz.jobs.detection.schema import Detection, DetectLanguageRequest
from lafz.jobs.request import AUTO
from lafz.jobs.spelling.findings import Finding
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.languages import UNDETERMINED, english_name, served_tags

# The page at /docs sends each field's example, and `text` does not go with `data`.
_EXAMPLES = {"text": "তোমাকে অনেক ধন্নবাদ।", "data": "", "language": "bn", "apiKey": ""}
_FIELDS = {name: {"type": "string", "example": value} for name, value in _EXAMPLES.items()}
_FORM = {
    "requestBody": {
        "content": {
            "application/x-www-form-urlencoded": {
                "schema": {"type": "object", "properties": _FIELDS, "required": ["language"]},
            }
        }
    }
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"description": f"`Error:` and {cause}", "content": {"text/plain": {}}}
    for status, cause in {
        400: "the field at fault",
        403: "that the key is missing",
        408: "that the body came too slowly",
        413: "the limit that was passed",
        429: "that the key is past its rate limit",
        503: "that the queue is full",
    }.items()
}


_NO_LANGUAGE = "zz"  # LanguageTool's code for a language that the client asked it to skip


class _Result(NamedTuple):
    tag: str
    errors: list[Finding]
    unread_because: str | None = None


def add_languagetool_routes(
    app: FastAPI, engine: Engine, dispatcher: Dispatcher, keys: Keys | None
) -> None:
    router = _routes(engine, dispatcher, keys)
    for prefix in LANGUAGETOOL:
        app.include_router(router, prefix=prefix)


def _routes(engine: Engine, dispatcher: Dispatcher, keys: Keys | None) -> APIRouter:
    router = APIRouter(tags=["LanguageTool"], responses=_REFUSALS)
    can_detect = any(DETECT_LANGUAGE in model.jobs for model in engine.models)
    tags = list(dict.fromkeys(m.language for m in engine.models if SPELLCHECK in m.jobs))

    async def admit(http: Http) -> dict[str, str]:
        fields = await run_in_threadpool(read_fields, http.scope["query_string"], await http.body())
        if keys and not await keys.admit(http.scope, fields.get("apiKey", "")):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Send this server's key as 'apiKey'.")
        return fields

    def language_of(check: Check) -> str:
        """Choose a language to report for a text that was not checked."""
        if check.language.lower() == AUTO:
            return (tags or [AUTO])[0]
        blank = SpellcheckRequest(text="", language=check.language)
        return engine.model_for(blank).language

    async def skipped(asked: Check, http: Http) -> _Result | None:
        if not (can_detect and asked.language.lower() == AUTO):
            return None
        request = DetectLanguageRequest(text=asked.document.plain)
        detection: Detection = await dispatcher.one(request, http.receive)
        found = detection.language
        if not {found.lower(), found.partition("-")[0]}.isdisjoint(asked.unchecked_languages):
            return _Result(_NO_LANGUAGE, [])
        if not detection.passages or any(
            passage.language in tags for passage in detection.passages
        ):
            return None
        name = "this language" if found == UNDETERMINED else english_name(found)
        return _Result(found, [], f"Lafz does not check {name}.")

    async def checked(asked: Check, http: Http) -> _Result:
        request = SpellcheckRequest(
            text=asked.document.plain, language=asked.language, disabled_rules=asked.disabled_rules
        )
        try:
            answer = await dispatcher.one(request, http.receive)
        except RequestError as error:
            # Editors send a paragraph at a time, and one may be empty or in English.
            if error.code not in ("language_needed", "wrong_script") and not (
                error.code == "unsupported_language" and asked.language.lower() == AUTO
            ):
                raise
            cause = str(error) if error.code != "language_needed" else None
            return _Result(language_of(asked), [], cause)
        cause = next((warning.detail for warning in answer.warnings), None)
        return _Result(answer.language, answer.errors, cause)

    @router.get("/languages")
    async def languages(http: Http) -> list[Json]:
        """The languages that can be checked."""
        await admit(http)
        # A client that does not find hi-Latn here falls back on hi, which is another script.
        return sorted(map(language_entry, served_tags(tags)), key=lambda entry: entry["name"])

    @router.get("/check", include_in_schema=False)
    @router.post("/check", openapi_extra=_FORM)
    async def check(http: Http) -> Response:
        """The errors, with offsets in UTF-16 units. Send either `text` or `data`."""
        asked = await run_in_threadpool(Check.read, await admit(http))
        result = await skipped(asked, http) or await checked(asked, http)
        written = await run_in_threadpool(report, asked, *result, engine.settings.max_answer_bytes)
        return Response(written, media_type="application/json")

    @router.get("/maxtextlength", response_class=PlainTextResponse)
    async def max_text_length(http: Http) -> str:
        await admit(http)
        return str(engine.settings.max_characters)

    return router
