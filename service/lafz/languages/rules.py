"""The rules of each language: their ids, messages, patterns and examples."""

from functools import cache

from lafz.languages import FOLDER, LANGUAGES, language_file, read_table
from lafz.languages.language import Rule


@cache
def rules_of(tag: str) -> dict[str, Rule]:
    shared, own = read_table(FOLDER / "rules.toml"), read_table(language_file(tag, "rules.toml"))
    return {name: Rule.model_validate(shared.get(name, {}) | own[name]) for name in own}


@cache
def every_rule() -> dict[str, dict[str, Rule]]:
    """From each rule's id to the languages that have it."""
    rules: dict[str, dict[str, Rule]] = {}
    for tag in LANGUAGES:
        for name, rule in rules_of(tag).items():
            rules.setdefault(name, {})[tag] = rule
    return rules
