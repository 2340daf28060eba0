import csv
import io
import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.processes import LAFZ, eventually

GOOD, BAD = "bohat acha mobile hai", "bilkul bakwas aur ghatiya cheez hai"


def test_every_row_is_kept_and_those_that_fail_are_marked(lafz, ask):
    rows = [["id", "Text"], ["007", GOOD], ["2", " "], ["3"], ["4", f'{BAD},\n"sach"']]
    rows += [["5", "русский"], ["6", "wo " * 50_000], ["7", "acha", "hai"]]
    with Path("posts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    run = lafz("classify", "posts.csv", "--column", "text")
    out = list(csv.DictReader(io.StringIO(run.stdout, newline="")))
    assert [row["id"] for row in out] == [row[0] for row in rows[1:]]
    assert [row["label"] for row in out] == ["positive", "", "", "negative", "", "", ""]
    assert all(bool(row["error"]) != bool(row["score"]) for row in out)
    expected = ask("classify", text=GOOD)["scores"]["positive"]
    assert float(out[0]["score"]) == pytest.approx(expected, abs=2e-4)
    assert (run.exit_code, run.stderr[:22]) == (0, "Classified 2 of 7 rows")


def test_json_lines_keep_their_own_text(lafz):
    unclosed = f'{{"n": 1.10, "label": "mine", "text": "{GOOD}"'
    first, *rest = lafz(
        "classify", "-", stdin=f'{unclosed}}}\n{{"text": 5}}\n[1\n'
    ).stdout.splitlines()
    assert first.startswith(unclosed)
    assert json.loads(first)["lafz_label"] == "positive"
    assert [json.loads(line)["lafz_error"] for line in rest] == [
        "no text under text",
        "not a JSON object",
    ]


def test_a_stray_byte_spoils_only_its_row(lafz):
    run = lafz("classify", "-", stdin=b"id,text\n1,caf\xe9\n2," + GOOD.encode())
    assert b"\n1,caf\xe9,,,not UTF-8 text\n2," in run.stdout_bytes
    assert b",positive," in run.stdout_bytes


def test_the_output_may_be_the_input(lafz):
    Path("posts.tsv").write_text("text\n" + f"{GOOD}\n" * 1200)
    lafz("classify", "posts.tsv", "--output", "posts.tsv")
    assert Path("posts.tsv").read_text().count(f"{GOOD}\tpositive\t") == 1200


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "is empty"),
        (b"id,post\n1,wo\n", [], "no header with one column each for text.*id,post"),
        (b'{"post": "wo"}\n', [], "no JSON line with the key text"),
        (b'[\n{"text": "wo"}\n]', [], "is a JSON array"),
        ("text\nwo\n".encode("utf-16"), [], "not UTF-8"),
        (b"text\nwo\n", ["--task", "mood"], "No such task"),
        (b"text\nwo\n", ["--language", "fr"], "No model has that language"),
    ],
)
def test_what_would_fail_every_row_stops_at_once(lafz, content, options, cause):
    Path("out.csv").write_text("earlier")
    run = lafz("classify", "-", "-o", "out.csv", *options, stdin=content)
    assert run.exit_code == 2
    assert re.search(cause, run.stderr)
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"]


@pytest.mark.parametrize("heading", ['"Reply\n(staff)"', '"a,text,b\r\n""c"",text"'])
def test_a_line_break_in_a_heading_moves_no_column(lafz, heading):
    table = f'"Our\nposts"\nid,{heading},text,city\n1,bohat acha shukriya,bakwas hai,\n'
    *_, header, row = csv.reader(io.StringIO(lafz("classify", "-", stdin=table).stdout))
    cells = dict(zip(header, row, strict=True))
    assert (cells["city"], cells["label"]) == ("", "negative")


def test_a_spreadsheet_is_to_be_saved_as_csv(lafz, tmp_path):
    with zipfile.ZipFile(tmp_path / "posts.XLSX", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    assert "is a spreadsheet; save it as CSV" in lafz("classify", "posts.XLSX").stderr


def test_sigterm_leaves_no_unfinished_file(tmp_path):
    command = [*LAFZ, "classify", "-", "--output", "out.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE) as run:
        eventually(lambda: list(tmp_path.glob(".lafz-*")))
        run.terminate()
        assert run.wait(60) == 143
    assert not list(tmp_path.iterdir())


def test_a_row_in_another_language_has_the_cause_and_no_label(lafz):
    run = lafz("classify", "-", stdin="text\nआम्ही उद्या सकाळी लवकर गावाला जाणार आहोत.\n")
    assert ",,," in run.stdout
    assert "Marathi" in run.stdout
