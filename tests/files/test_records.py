import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.files.records import read_records
from lafz.files.tables import Table


def extended(content, label=None):
    """Add a label column to a file. Each row's label is its text, unless `label` is given."""
    records = read_records(io.StringIO(content, newline=""), "text", ["label"], "posts.csv")
    return "".join(record.written_with([label or record.text]) for record in records)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "\ufeffMay\r\n\r\nid;TEXT\r\n1;a\r\n;\r\n",
            "\ufeffMay\r\n\r\nid;TEXT;label\r\n1;a;a\r\n;\r\n",
        ),
        ('"a, b",text\n"1","a"', '"a, b",text,label\n"1","a",a\n'),
        ("text,label\na,b\n", "text,label,lafz_label\na,b,a\n"),
        ('May\n{"text": "a"}', '{"line": "May", "label": ""}\n{"text": "a", "label": "a"}\n'),
        ("text,id\na\n", "text,id,label\na,,a\n"),
        ("text\na, b\n", 'text,label\n"a, b","a, b"\n'),
        ('text\n"a\nb"\n', 'text,label\n"a\nb","a\nb"\n'),
        ('id,text\n1,"a\n2,b\n', 'id,text,label\n1,"""a","""a"\n2,b,b\n'),
        ('\ufeff{"Text": "a"} \r\n\n', '\ufeff{"Text": "a", "label": "a"}\r\n\n'),
    ],
)
def test_a_file_keeps_its_own_form(content, expected):
    assert extended(content) == expected


def test_bare_quotation_marks_do_not_join_tab_separated_rows():
    assert extended('id\ttext\n1\t"a\n2\tb"\n', "x") == 'id\ttext\tlabel\n1\t"a\tx\n2\tb"\tx\n'


@pytest.mark.parametrize(("label", "cell"), [("=a", "'=a"), ("-a", "'-a"), ("-1", "-1")])
def test_no_added_cell_is_a_formula(label, cell):
    assert extended("id,text\n1,a\n", label).endswith(f"1,a,{cell}\n")


cell = st.text('aक ,;"\n', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cell, cell, cell)), st.sampled_from(",;\t"))
def test_whatever_csv_writes_gains_one_column(rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("id", "text", "by"), *rows])
    _, *read = csv.reader(io.StringIO(extended(written.getvalue())), delimiter=separator)
    assert read == [[*row, row[1]] for row in rows]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_quotes_that_never_close_are_followed_only_once(monkeypatch, separator):
    reads, next_line = [], Table._next_line
    monkeypatch.setattr(Table, "_next_line", lambda self: reads.append(1) or next_line(self))
    lines = [f"text{separator}b\n", *[f'acha"{separator}"x\n'] * 1000]
    assert [row.text for row in Table(lines, ["text"], "rows")] == lines[1:]
    assert len(reads) < 3000
