"""Who sent a request: find its API key, and name the caller whose turn it takes."""

import hashlib
from collections.abc import Sequence
from contextvars import ContextVar

from starlette.datastructures import Headers
from starlette.types import Scope

from lafz.api.rate_limits import RateLimits
from lafz.engine.api_keys import DEFAULT_NAME, ApiKey

KEY_NAME = "lafz.key_name"  # in the scope of a request that has a key

# The name of the request's key, or else its address.
caller: ContextVar[str] = ContextVar("caller", default="")


def address_of(scope: Scope) -> str:
    return f"address {(scope.get('client') or [''])[0]}"


class Keys:
    """A server's API keys. They are looked up by digest, so timing reveals nothing of a key."""

    def __init__(self, keys: Sequence[ApiKey], limits: RateLimits) -> None:
        self._by_digest = {_digest(key.secret.get_secret_value().encode()): key for key in keys}
        self._limits = limits

    async def admit(self, scope: Scope, from_form: str = "") -> bool:
        """Return whether the request has a key. Raise if that key is past its rate limit."""
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        from_header = given.encode("latin-1") if scheme.lower() == "bearer" else b""
        key = self._find(from_header) or self._find(from_form.encode())
        if key is None:
            return False
        scope[KEY_NAME] = key.name
        # All of a server's clients may share the unnamed key, so they take turns by address.
        if key.name != DEFAULT_NAME:
            caller.set(f"key {key.name}")
        if key.rate_limit:
            await self._limits.count(key.name, key.rate_limit)
        return True

    def _find(self, given: bytes) -> ApiKey | None:
        return self._by_digest.get(_digest(given.strip(b" ")))


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()
