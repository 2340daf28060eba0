"""The routes under /v2."""

from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, FastAPI, Response
from fastapi import Request as Http
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException

from lafz.api.dispatch import Dispatcher
from lafz.api.errors import LANGUAGETOOL
from lafz.api.key import Key
from lafz.api.languagetool.form import Check, read_fields
from lafz.api.languagetool.report import Json, language_entry, report
from lafz.engine.engine import Engine
from lafz.errors import RequestError
from lafz.jobs.request import AUTO
from lafz.jobs.spelling.job import SPELLCHECK
from lafz.jobs.spelling.schema import SpellCheck, SpellcheckRequest
from lafz.languages import served_tags

_FIELDS = {name: {"type": "string"} for name in ("text", "data", "language", "apiKey")}
_FORM = {
    "requestBody": {
        "content": {
            "application/x-www-form-urlencoded": {
                "schema": {"type": "object", "properties": _FIELDS, "required": ["language"]}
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
        503: "that the queue is full",
    }.items()
}


def add_languagetool_routes(
    app: FastAPI, engine: Engine, dispatcher: Dispatcher, key: Key | None
) -> None:
    router = APIRouter(prefix=LANGUAGETOOL, tags=["LanguageTool"], responses=_REFUSALS)
    tags = list(dict.fromkeys(m.language for m in engine.models if SPELLCHECK in m.jobs))

    async def admit(http: Http) -> dict[str, str]:
        fields = await run_in_threadpool(read_fields, http.scope["query_string"], await http.body())
        if key and not (key.is_borne_by(http.scope) or key.matches(fields.get("apiKey", ""))):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Send this server's key as 'apiKey'.")
        return fields

    def language_of(check: Check) -> str:
        """For a text that is not checked, and so may not show one."""
        if check.language.lower() == AUTO:
            return (tags or [AUTO])[0]
        blank = SpellcheckRequest(text="", language=check.language)
        return engine.model_for(blank).language

    @router.get("/languages")
    async def languages(http: Http) -> list[Json]:
        """The languages that can be checked."""
        await admit(http)
        # A client that does not find hi-Latn here falls back on hi, which is another script.
        return sorted(map(language_entry, served_tags(tags)), key=lambda entry: entry["name"])

    @router.get("/check", include_in_schema=False)
    @router.post("/check", openapi_extra=_FORM)
    async def check(http: Http) -> Response:
        """Misspelt words, with offsets in UTF-16 units. Send either `text` or `data`."""
        asked = await run_in_threadpool(Check.read, await admit(http))
        request = SpellcheckRequest(text=asked.document.plain, language=asked.language)
        try:
            answer, unread_because = await dispatcher.one(request, http.receive), None
        except RequestError as error:
            # Editors send a paragraph at a time, and one may be empty or in English.
            if error.code not in ("language_needed", "wrong_script"):
                raise
            answer = SpellCheck(language_of(asked), "", request.text, [])
            unread_because = str(error) if error.code == "wrong_script" else None
        assert isinstance(answer, SpellCheck)
        tag, errors = answer.language, answer.errors if asked.wants_spelling else []
        limit = engine.settings.max_answer_bytes
        written = await run_in_threadpool(
            report, asked.document, tag, errors, unread_because, limit
        )
        return Response(written, media_type="application/json")

    @router.get("/maxtextlength", response_class=PlainTextResponse)
    async def max_text_length(http: Http) -> str:
        await admit(http)
        return str(engine.settings.max_characters)

    app.include_router(router)
