"""A route that takes a well-formed body straight to its endpoint.

FastAPI's general way there costs as much as a prediction does. It still handles every other body.
"""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError

_JSON = "application/json"


class QuickRoute(APIRoute):
    """For an endpoint `(request, http)`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        in_general = super().get_route_handler()
        read = get_type_hints(self.endpoint)["request"].model_validate_json
        write = TypeAdapter(self.response_model).dump_json

        async def handle(http: Request) -> Response:
            if http.headers.get("content-type", _JSON).partition(";")[0] != _JSON:
                return await in_general(http)
            try:
                request = read(await http.body())
            except ValidationError:
                return await in_general(http)
            return Response(write(await self.endpoint(request, http)), media_type=_JSON)

        return handle
