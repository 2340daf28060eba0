"""Lafz's rules as LanguageTool describes its own."""

from typing import Any

from lafz.jobs.spelling.findings import SPELLING_RULE
from lafz.jobs.spelling.listing import RuleEntry, list_rules

Json = dict[str, Any]

# Editors know a spelling rule by this ending of its id, and then use their personal dictionary.
_SPELLER = "LAFZ_SPELLER_RULE"
# For each kind: LanguageTool's issue type, and its category's id and name.
_KINDS = {
    "misspelling": ("misspelling", "TYPOS", "Possible Typo"),
    "grammar": ("grammar", "GRAMMAR", "Grammar"),
    "repetition": ("duplication", "REDUNDANCY", "Repetition"),
    "punctuation": ("typographical", "PUNCTUATION", "Punctuation"),
}


def _described(rule: RuleEntry) -> Json:
    issue_type, category, name = _KINDS[rule.kind]
    is_spelling = rule.id == SPELLING_RULE
    return {
        "id": _SPELLER if is_spelling else rule.id,
        "description": "Possible spelling mistake" if is_spelling else rule.message,
        "issueType": issue_type,
        "category": {"id": category, "name": name},
    }


RULES = {rule.id: _described(rule) for rule in list_rules()}
