"""A spell check as LanguageTool words it. Its offsets count UTF-16 units, markup included."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from importlib.metadata import version

from pydantic_core import to_json

from lafz.api.routes.languagetool.form import Check
from lafz.api.routes.languagetool.rules import RULES, Json
from lafz.errors import answer_too_large
from lafz.jobs.spelling.findings import SPELLING_RULE, Finding
from lafz.languages import SENTENCE_MARKS, english_name

_SOFTWARE = {
    "name": "Lafz",
    "version": version("lafz"),
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SENTENCE = re.compile(rf"\S(?:[^{SENTENCE_MARKS}\r\n]|[.!?](?=\w))*+[{SENTENCE_MARKS}]*")
_ONE_LINE = str.maketrans("\r\n\t", "   ")
_CONTEXT_REACH = 40
_SENTENCE_REACH = 300  # or a text with no full stop would come back once for each error


def language_entry(tag: str) -> Json:
    return {"name": english_name(tag), "code": tag.partition("-")[0], "longCode": tag}


def report(
    asked: Check,
    tag: str,
    errors: Sequence[Finding],
    unread_because: str | None,
    limit: int,
) -> bytes:
    """Write the answer as JSON. It is refused if it would pass about `limit` bytes."""
    document = asked.document
    astral = [match.start() for match in _ASTRAL.finditer(document.source)]
    sentences = [match.span() for match in _SENTENCE.finditer(document.plain)]

    def in_units(start: int, end: int) -> list[int]:
        return [position + bisect_left(astral, position) for position in (start, end)]

    def match(error: Finding) -> Json:
        start, end = document.source_span(error.start, error.end)
        first, last = in_units(start, end)
        rule, is_spelling = RULES[error.rule], error.rule == SPELLING_RULE
        opening = max(0, start - _CONTEXT_REACH)
        return {
            "message": error.message,
            "shortMessage": "Spelling mistake" if is_spelling else rule["category"]["name"],
            "replacements": [{"value": s.word, "confidence": s.score} for s in error.suggestions],
            "offset": first,
            "length": last - first,
            "context": {
                "text": document.source[opening : end + _CONTEXT_REACH].translate(_ONE_LINE),
                "offset": first - in_units(opening, start)[0],
                "length": last - first,
            },
            "sentence": _sentence(document.plain, sentences, error),
            "type": {"typeName": "UnknownWord" if is_spelling else "Other"},
            "rule": rule,
            "ignoreForIncompleteSentence": False,
            "contextForSureMatch": 0,
        }

    language = {"name": english_name(tag), "code": tag, "spellCheckOnly": False}
    ranges = [in_units(*document.source_span(*span)) for span in sentences]
    rates = [{"language": tag.partition("-")[0], "rate": 1.0}]
    reason = {"incompleteResultsReason": unread_because} if unread_because else {}
    fields = {
        "software": _SOFTWARE,
        "warnings": {"incompleteResults": bool(reason), **reason},
        "language": {
            **language,
            "detectedLanguage": {**language, "confidence": 1.0, "source": "script"},
        },
        "sentenceRanges": ranges,
        "extendedSentenceRanges": [
            {"from": first, "to": last, "detectedLanguages": rates} for first, last in ranges
        ],
    }
    written, matches = to_json(fields), []
    remaining = limit - len(written)
    for error in errors:
        if document.has_text(error.start, error.end):
            matches.append(to_json(match(error)))
            if (remaining := remaining - len(matches[-1])) < 0:
                raise answer_too_large(f"{limit:,} bytes")
    return b'%s,"matches":[%s]}' % (written.removesuffix(b"}"), b",".join(matches))


def _sentence(text: str, sentences: Sequence[tuple[int, int]], error: Finding) -> str:
    start, end = sentences[bisect_right(sentences, error.start, key=lambda span: span[0]) - 1]
    return text[max(start, error.start - _SENTENCE_REACH) : min(end, error.end + _SENTENCE_REACH)]
