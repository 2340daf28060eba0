"""The fields of a check."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl

from lafz.api.routes.languagetool.markup import Document
from lafz.api.routes.languagetool.rules import RULES, Json
from lafz.errors import RequestError
from lafz.jobs.request import AUTO

_MAX_FIELDS = 100


def read_fields(query: bytes, body: bytes) -> dict[str, str]:
    try:
        form = (query + b"&" + body).decode()
        return dict(
            parse_qsl(form, keep_blank_values=True, errors="strict", max_num_fields=_MAX_FIELDS)
        )
    except ValueError:
        raise _bad(f"Send a URL-encoded form in UTF-8, of under {_MAX_FIELDS} fields.") from None


@dataclass(frozen=True)
class Check:
    document: Document
    language: str
    disabled_rules: list[str]
    unchecked_languages: list[str]

    @classmethod
    def read(cls, fields: Mapping[str, str]) -> Self:
        """Read the form's fields, and ignore those that Lafz does not use."""
        # A form may send a field that was left empty.
        is_text = "text" in fields and not fields.get("data")
        if not is_text and (fields.get("text") or "data" not in fields):
            raise _bad("Send either 'text' or 'data', in a URL-encoded form.")
        if not (language := fields.get("language", "").strip()):
            raise _bad("Send 'language': a code of /v2/languages, or auto.")
        if fields.get("preferredVariants") and language.lower() != AUTO:
            raise _bad("'preferredVariants' needs language=auto.")
        document = Document.of(fields["text"]) if is_text else Document.read(fields["data"])
        unchecked = [tag.strip().lower() for tag in fields.get("noopLanguages", "").split(",")]
        return cls(document, language, _disabled_rules(fields), unchecked)


def _disabled_rules(fields: Mapping[str, str]) -> list[str]:
    def listed(field: str, name: str) -> bool:
        return name in map(str.strip, fields.get(field, "").split(","))

    def is_wanted(rule: Json) -> bool:
        name, category = rule["id"], rule["category"]["id"]
        # A client that checks in two calls asks for the rules of whole texts alone in one of them.
        if listed("disabledRules", name) or listed("mode", "textLevelOnly"):
            return False
        if listed("enabledRules", name):
            return True
        if fields.get("enabledOnly", "").lower() == "true":
            return listed("enabledCategories", category)
        return not listed("disabledCategories", category)

    return [name for name, rule in RULES.items() if not is_wanted(rule)]


def _bad(detail: str) -> RequestError:
    return RequestError("invalid_value", detail)
