"""Findings in the terms of the Language Server Protocol."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from lafz.jobs.spelling.findings import SPELLING_RULE, Finding
from lafz.lsp.paragraphs import Placed
from lafz.text.lines import Lines

ADD_WORD, DISABLE_RULE = "lafz.addWord", "lafz.disableRule"


class Shown(NamedTuple):
    diagnostic: types.Diagnostic
    finding: Finding
    replacements: list[tuple[str, str]]  # each as the writer reads it, and as the source needs it


class Diagnostics:
    """Those of one document. A key changes few lines, so the others keep what they have."""

    def __init__(self) -> None:
        self._by_line: dict[Hashable, tuple[list[Placed], list[Shown]]] = {}

    def __call__(self, source: str, placed: Sequence[Placed], codec: PositionCodec) -> list[Shown]:
        """pygls would also end a line at U+2028 or a form feed, so the lines are counted here."""
        lines, before, self._by_line = Lines(source), self._by_line, {}
        for line, group in groupby(placed, lambda one: lines.index(one.origin)):
            own, first = list(group), lines.start(line)
            end = own[-1].origin + own[-1].found[-1][1].end
            # An entry keeps its paragraphs alive, so no other can have their ids.
            key = line, source[first:end], *[(origin - first, id(found)) for origin, found in own]
            self._by_line[key] = before.get(key) or (own, _shown(source, lines, own, codec))
        return [one for _, shown in self._by_line.values() for one in shown]


def _shown(
    source: str, lines: Lines, placed: Sequence[Placed], codec: PositionCodec
) -> list[Shown]:
    line, done, units = -1, 0, 0

    def position(index: int) -> types.Position:
        nonlocal line, done, units
        if (next_line := lines.index(index)) != line or index < done:
            line, done, units = next_line, lines.start(next_line), 0
        done, units = index, units + _units(source[done:index], codec)
        return types.Position(line, units)

    results = []
    every = ((origin, *one) for origin, found in placed for one in found)
    for origin, finding, (start, end, write) in every:
        words = [suggestion.word for suggestion in finding.suggestions]
        offer = f" Try: {', '.join(words)}" if finding.rule == SPELLING_RULE and words else ""
        is_minor = finding.kind in ("style", "punctuation")
        diagnostic = types.Diagnostic(
            types.Range(position(origin + start), position(origin + end)),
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
