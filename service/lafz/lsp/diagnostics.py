"""Findings in the terms of the Language Server Protocol."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from lafz.formats.prose import Location
from lafz.jobs.spelling.findings import SPELLING_RULE, Finding
from lafz.text.lines import Lines

ADD_WORD, DISABLE_RULE = "lafz.addWord", "lafz.disableRule"


class Shown(NamedTuple):
    diagnostic: types.Diagnostic
    finding: Finding
    replacements: list[tuple[str, str]]  # each as the writer reads it, and as the source needs it


def shown(
    source: str, found: Sequence[tuple[Finding, Location]], codec: PositionCodec
) -> list[Shown]:
    """pygls would also end a line at U+2028 or a form feed, so the lines are counted here."""
    lines, line, done, units = Lines(source), -1, 0, 0

    def position(index: int) -> types.Position:
        nonlocal line, done, units
        if (next_line := lines.index(index)) != line or index < done:
            line, done, units = next_line, lines.start(next_line), 0
        done, units = index, units + _units(source[done:index], codec)
        return types.Position(line, units)

    results = []
    for finding, (start, end, write) in found:
        words = [suggestion.word for suggestion in finding.suggestions]
        offer = f" Try: {', '.join(words)}" if finding.rule == SPELLING_RULE and words else ""
        is_minor = finding.kind in ("style", "punctuation")
        diagnostic = types.Diagnostic(
            types.Range(position(start), position(end)),
            finding.message + offer,
            types.DiagnosticSeverity.Information if is_minor else types.DiagnosticSeverity.Warning,
            code=finding.rule,
            source="lafz",
        )
        results.append(Shown(diagnostic, finding, [(word, (write or str)(word)) for word in words]))
    return results


def _units(text: str, codec: PositionCodec) -> int:
    """The codec's own count loops over the characters in Python."""
    if codec.encoding == types.PositionEncodingKind.Utf32:
        return len(text)
    if codec.encoding == types.PositionEncodingKind.Utf8:
        return len(text.encode(errors="replace"))
    return len(text.encode("utf-16-le", "replace")) // 2


def actions_for(uri: str, one: Shown) -> Iterator[types.CodeAction]:
    def action(title: str, command: str = "", name: str = "", text: str = "") -> types.CodeAction:
        edit = types.WorkspaceEdit({uri: [types.TextEdit(one.diagnostic.range, text)]})
        return types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            [one.diagnostic],
            edit=None if command else edit,
            command=types.Command(title, command, arguments=[uri, name]) if command else None,
        )

    word, rule = one.finding.word, one.finding.rule
    yield from (action(f"Replace with “{new}”", text=text) for new, text in one.replacements)
    if rule == SPELLING_RULE:
        yield action(f"Add “{word}” to the project's words", ADD_WORD, word)
    yield action(f"Switch off the rule {rule}", DISABLE_RULE, rule)
