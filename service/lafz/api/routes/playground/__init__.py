"""The page at `/`, and the typing script at `/lafz.js`. Their files are served as they lie here."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Response

from lafz.languages import LANGUAGES

# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

_OWN_PATHS = {"index.html": "/", "lafz.js": "/lafz.js"}
_SHOWN = {"name", "own_name", "samples", "masked_sample", "right_to_left"}
_LANGUAGES = {tag: language.model_dump(include=_SHOWN) for tag, language in LANGUAGES.items()}

# From each path to its file's content and media type.
PLAYGROUND_PATHS = {
    _OWN_PATHS.get(file.name, f"/playground/{file.name}"): (file.read_bytes(), kind)
    for file in Path(__file__).parent.iterdir()
    if (kind := _TYPES.get(file.suffix))
} | {"/playground/languages.json": (json.dumps(_LANGUAGES).encode(), "application/json")}


def add_playground(app: FastAPI) -> None:
    for path, file in PLAYGROUND_PATHS.items():
        app.add_api_route(path, _sending(*file), methods=["GET", "HEAD"], include_in_schema=False)


def _sending(content: bytes, kind: str) -> Callable[[], Awaitable[Response]]:
    async def send() -> Response:
        return Response(content, headers=_HEADERS, media_type=kind)

    return send
