"""A route that takes a well-formed body straight to its endpoint.

FastAPI's general way there costs as much as a prediction does. It still handles every other body.
"""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import ValidationError

JSON = "application/json"


class QuickRoute(APIRoute):
    """For an endpoint `(request, http)` that gives a response."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        in_general = super().get_route_handler()
        read = get_type_hints(self.endpoint)["request"].model_validate_json

        async def handle(http: Request) -> Response:
            if http.headers.get("content-type", JSON).partition(";")[0] != JSON:
                return await in_general(http)
            try:
                request = read(await http.body())
            except ValidationError:
                return await in_general(http)
            response: Response = await self.endpoint(request, http)
            return response

        return handle
