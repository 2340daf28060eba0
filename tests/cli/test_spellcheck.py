import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.engine.settings import Settings
from lafz.text.passages import parts_of

WRONG, RIGHT = "ধন্নবাদ", "ধন্যবাদ"
LINE = f"তোমাকে অনেক {WRONG}।"


def write(name, text):
    Path(name).write_bytes(text.encode())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_error_has_its_line_and_column(lafz, end):
    write("a.txt", f"\ufeff{LINE}{end}{end}😀 {LINE}")
    run = lafz("spellcheck", "a.txt", "--top-k", "1")
    assert run.stdout == f"a.txt:1:13: {WRONG} -> {RIGHT}\na.txt:3:15: {WRONG} -> {RIGHT}\n"
    assert run.exit_code == 1


@pytest.mark.parametrize("text", ["", "\n123\n", LINE.replace(WRONG, RIGHT)])
def test_a_clean_text_prints_nothing(lafz, text):
    run = lafz("spellcheck", stdin=text)
    assert (run.exit_code, run.output) == (0, "")


def test_json_has_the_fields_of_the_route(lafz):
    (found,) = json.loads(lafz("spellcheck", "--json", stdin=LINE).stdout)
    assert (found["file"], found["line"], found["column"], found["start"]) == ("<stdin>", 1, 13, 12)
    assert found["suggestions"][0]["word"] == RIGHT


@pytest.mark.parametrize("words", [f"{WRONG}\n", f"\ufeff# ours\r\n\r\n কখগ, {WRONG} "])
def test_own_words_are_not_flagged(lafz, words):
    write("words.txt", words)
    assert lafz("spellcheck", "--words", "words.txt", stdin=LINE).exit_code == 0


def test_write_changes_the_word_and_no_other_byte(lafz):
    text = f"\ufeff\t{LINE} \r\nক\u09c7\u09beন \u09df😀\r{LINE}\u00a0"
    write("real.txt", text)
    Path("real.txt").chmod(0o640)
    Path("link.txt").symlink_to("real.txt")
    lafz("spellcheck", "--write", "link.txt")
    assert Path("real.txt").read_bytes() == text.replace(WRONG, RIGHT).encode()
    assert Path("link.txt").is_symlink()
    assert Path("real.txt").stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["link.txt", "real.txt"]  # noqa: PTH208


def test_write_filters_standard_input(lafz):
    run = lafz("spellcheck", "--write", stdin=LINE)
    assert (run.exit_code, run.stdout) == (0, LINE.replace(WRONG, RIGHT))
    assert "(corrected)" in run.stderr


def test_a_failed_write_leaves_the_file_whole(lafz, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    write("a.txt", LINE)
    monkeypatch.setattr(os, "fsync", fail)
    assert lafz("spellcheck", "--write", "a.txt").exit_code == 2
    assert [path.read_text("utf-8") for path in Path().iterdir()] == [LINE]


def test_a_bad_file_is_named_and_the_rest_are_checked(lafz):
    write("good.txt", LINE)
    write("tamil.txt", "தமிழ்")
    Path("wide.txt").write_text(LINE, "utf-16")
    run = lafz("spellcheck", "absent.txt", "wide.txt", "tamil.txt", "good.txt")
    assert run.exit_code == 2
    assert run.stdout.startswith("good.txt:1:13:")
    for cause in ("absent.txt: No such", "wide.txt is not UTF-8", "tamil.txt: skipped"):
        assert cause in run.stderr


def test_a_file_may_be_longer_than_a_request(lafz, engine, monkeypatch):
    monkeypatch.setattr(engine, "settings", Settings(max_characters=500))
    write("a.txt", f"{LINE}\n" * 100 + "In English.\n" * 50 + LINE)
    found = json.loads(lafz("spellcheck", "--json", "a.txt").stdout)
    assert [(f["line"], f["column"]) for f in found] == [(n, 13) for n in [*range(1, 101), 151]]


@given(st.text("ab \n\r"), st.integers(1, 8))
def test_parts_make_up_the_text(text, size):
    parts = list(parts_of(text, size))
    assert "".join(part for _, part in parts) == text
    assert all(0 < len(part) <= size and text.startswith(part, index) for index, part in parts)
