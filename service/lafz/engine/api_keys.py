"""Read the setting LAFZ_API_KEYS. No message repeats a part of it, which may be a key."""

import re
from typing import NamedTuple

from pydantic import SecretStr

DEFAULT_NAME = "default"  # of the key in LAFZ_API_KEY

_ENTRY = re.compile(
    r"(?P<name>[A-Za-z0-9._-]{1,64})\s*:\s*(?P<key>[^\s:]+)"
    r"(?:\s*:\s*(?P<count>[1-9][0-9]{0,9})\s*/\s*(?P<period>second|minute|hour|day))?",
    re.IGNORECASE,
)


class ApiKey(NamedTuple):
    name: str
    secret: SecretStr
    rate_limit: str | None = None  # such as 600/minute


def parse_api_keys(listing: str) -> list[ApiKey]:
    entries = [entry.strip() for entry in re.split(r"[,\r\n]", listing) if entry.strip()]
    if not entries:
        raise ValueError("is blank; give a key, or unset it")
    keys = []
    for number, entry in enumerate(entries, 1):
        if not (parts := _ENTRY.fullmatch(entry)):
            raise ValueError(f"entry {number} must look like name:key or name:key:600/minute")
        rate_limit = parts["count"] and f"{parts['count']}/{parts['period'].lower()}"
        keys.append(ApiKey(parts["name"], SecretStr(parts["key"]), rate_limit))
    return keys
