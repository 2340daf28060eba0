"""What a caller is told of each rule."""

from typing import get_args

from pydantic import BaseModel

from lafz.jobs.spelling.findings import FindingKind
from lafz.languages.rules import every_rule


class RuleExample(BaseModel):
    language: str
    wrong: str
    right: str


class RuleEntry(BaseModel):
    id: str
    kind: str
    message: str
    languages: list[str]
    examples: list[RuleExample]


def list_rules() -> list[RuleEntry]:
    entries = []
    for name, by_language in every_rule().items():
        examples = [
            RuleExample(language=tag, wrong=wrong, right=right)
            for tag, rule in by_language.items()
            for wrong, right in rule.wrong.items()
        ]
        rule, tags = next(iter(by_language.values())), list(by_language)
        entries.append(
            RuleEntry(
                id=name, kind=rule.kind, message=rule.message, languages=tags, examples=examples
            )
        )
    return entries


def known_rules(names: list[str]) -> list[str]:
    """Refuse a misspelt name, which would leave its rule on without a word."""
    if names and not {*every_rule(), *get_args(FindingKind)}.issuperset(names):
        raise ValueError(
            "holds a name that is no rule's id and no kind; GET /rules and `lafz rules` list them"
        )
    return names
