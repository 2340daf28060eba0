"""The page at `/`, whose files are served as they lie here."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Response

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

PLAYGROUND_PATHS = {
    "/" if file.name == "index.html" else f"/playground/{file.name}": file
    for file in Path(__file__).parent.iterdir()
    if file.suffix in _TYPES
}


def add_playground(app: FastAPI) -> None:
    for path, file in PLAYGROUND_PATHS.items():
        app.add_api_route(path, _sending(file), methods=["GET", "HEAD"], include_in_schema=False)


def _sending(file: Path) -> Callable[[], Awaitable[Response]]:
    content = file.read_bytes()

    async def send() -> Response:
        return Response(content, headers=_HEADERS, media_type=_TYPES[file.suffix])

    return send
