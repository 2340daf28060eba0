import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.lsp.paragraphs import Paragraphs
from tests.formats.documents import PIECES, filled
from tests.processes import require

WRONG, RIGHT = "विश्वविधालय", "विश्वविद्यालय"


def test_neovim_shows_the_errors_and_runs_each_action(request, tmp_path):
    require(request, "nvim")
    text = f"😀𝒜 `{WRONG}` वह {WRONG} गया।\n\nতোমাকে অনেক ধন্নবাদ।\n\nवह घर से से निकला।\n"
    (tmp_path / "a.md").write_text(text)
    (tmp_path / "lafz.toml").write_text("# ours\n")
    script = Path(__file__).with_name("session.lua")
    own = {"PYTHON": sys.executable, "NEW_LINE": "आज योजणा बनी है।", "HOME": str(tmp_path)}
    run = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "a.md", "-c", f"luafile {script}"],
        cwd=tmp_path,
        env=os.environ | own,
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    assert json.loads(run.stdout) == [
        [WRONG, "ধন্নবাদ", "से से"],
        ["ধন্নবাদ", "से से"],
        ["से से"],
        [],
        ["योजणा"],
        ["ধন্নবাদ", "से से", "योजणा"],
    ]
    assert (tmp_path / "a.md").read_text().startswith(text.replace(f"वह {WRONG}", f"वह {RIGHT}"))
    added = (tmp_path / "added.toml").read_text()
    assert tomllib.loads(added) == {"words": ["ধন্নবাদ"], "disabled-rules": ["repeated-word"]}
    assert added.startswith("# ours")


def places(placed, is_wanted=lambda finding: True):
    return [
        (origin + where.start, origin + where.end, finding.rule)
        for origin, found in placed
        for finding, where in found
        if is_wanted(finding)
    ]


@pytest.mark.parametrize("kind", PIECES)
def test_every_format_has_the_errors_of_a_whole_check(engine, library, kind):
    head, pieces, between, tail = PIECES[kind]
    source = filled(head + between.join(pieces) + tail, WRONG, WRONG)
    found = Paragraphs(engine, SpellcheckRequest(text="", language="hi"), kind, ()).check(source)
    whole = library.spellcheck(source, language="hi", format=kind).errors
    assert places(found) == [(error.start, error.end, error.rule) for error in whole]


def test_only_a_changed_paragraph_is_checked_again(engine, monkeypatch):
    paragraphs, asked, answer = (
        Paragraphs(engine, SpellcheckRequest(text=""), "markdown", ()),
        [],
        engine.answer,
    )
    source = "".join(f"वह {number} बजे {WRONG} गया।\n\n" for number in range(20))
    paragraphs.check(source)
    monkeypatch.setattr(engine, "answer", lambda parts: asked.extend(parts) or answer(parts))
    assert len(paragraphs.check(source.replace(" 7 ", " सात "))) == 20
    assert {part.request.text.strip() for part in asked} == {f"वह सात बजे {WRONG} गया।"}


def test_a_paragraph_follows_its_markup_and_keeps_its_findings_when_it_only_moves(engine):
    paragraphs = Paragraphs(engine, SpellcheckRequest(text="", language="hi"), "markdown", ())
    for line in (f"वह {WRONG} गया।", f"वह *{WRONG}* गया।", f"**वह** {WRONG} गया।"):
        (before,), (after,) = paragraphs.check(line), paragraphs.check(source := f"\n\n{line}")
        assert after.found is before.found
        assert [source[start:end] for start, end, _ in places([after])] == [WRONG]
    assert not paragraphs.check(f"<!-- lafz-ignore-next-line -->\nवह {WRONG} गया।")


_EDITS = st.tuples(
    st.integers(0, 120),
    st.integers(0, 9),
    st.sampled_from(["", "\n", "\n\n", "`", "```\n", " क", "😀", "# ", "<!--"]),
)


@settings(max_examples=30)
@given(st.sampled_from(["text", "markdown"]), st.lists(_EDITS, max_size=5))
def test_after_any_edits_the_errors_are_those_of_a_fresh_check(engine, kind, edits):
    def fresh():
        return Paragraphs(engine, SpellcheckRequest(text="", language="hi"), kind, ())

    source, edited = f"वह {WRONG} गया।\n\n- वह *घर से से* निकला।\n\n" * 3, fresh()
    edited.check(source)
    for start, length, inserted in edits:
        source = source[:start] + inserted + source[start + length :]
        # Whether a piece of a word is flagged depends on how often the text has it.
        edited_errors, fresh_errors = (
            places(one.check(source), lambda finding: finding.word in (WRONG, "से से"))
            for one in (edited, fresh())
        )
        assert edited_errors == fresh_errors
