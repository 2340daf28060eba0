"""python -m tests.rules_page: write docs/rules.md from the rules."""

from pathlib import Path

from lafz.jobs.spelling.listing import list_rules

PATH = Path(__file__).parents[1] / "docs/rules.md"

_HEAD = """# Rules

Each error of [`/spellcheck`](api.md#post-spellcheck) names one of these rules. To switch a rule
off, put its id or its kind in `disabled_rules`. A finding of the kind `grammar` or `repetition` is
only a suggestion, and is never applied.

The rules and their examples are model-written. `python -m tests.rules_page` makes this page.

| Id | Kind | Languages | Message | Wrong | Right |
|---|---|---|---|---|---|
"""


def content():
    def row(rule):
        wrong, right = rule.examples[0].wrong, rule.examples[0].right
        cells = f"`{rule.id}`", rule.kind, ", ".join(rule.languages), rule.message, wrong, right
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"

    return _HEAD + "".join(map(row, list_rules()))


if __name__ == "__main__":
    PATH.write_text(content(), "utf-8")
