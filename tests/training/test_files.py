import csv
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz_training.data.files import DataError, read_columns

CLEAN = "text\tlabel\nबहुत अच्छा\tgood\nबुरा\tbad\n"
ROWS = [("बहुत अच्छा", "good"), ("बुरा", "bad")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def write_and_read(content, name="posts.tsv"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_columns(folder / name, "text", "label")

    return write_and_read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", "; "),
        CLEAN.replace("text\tlabel", "Text\t LABEL"),
        CLEAN.replace("\n", "\n\n\t\n"),
        CLEAN.replace("\n", "\t\n"),
        "Posts of May, with a label\n\n" + CLEAN,
        CLEAN.removesuffix("\n"),
        '"text"\t"label"\n"बहुत अच्छा"\t"good"\n"बुरा"\t"bad"\n',
        '"id","label","text"\n1,"good","बहुत अच्छा"\n2,bad,बुरा\n',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content) == ROWS


def test_a_compressed_table_is_read(read):
    assert read(lzma.compress(CLEAN.encode()), "posts.tsv.xz") == ROWS


def test_quotation_marks_between_tabs_are_text(read):
    assert read('text\tlabel\n"wah\tgood\n') == [('"wah', "good")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("text\tclass\na\tb\n", "no header"),
        ("text\tlabel\n", "no rows"),
        (CLEAN + "no label\n", "line 4"),
        ("text,label\nwah, wah,good\n", "line 2"),
        ('text,label\n"wah,good\n', "line 2"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(read, content, cause):
    with pytest.raises(DataError, match=f"posts.tsv.*{cause}"):
        read(content)


cell = st.text('aक ,;|"\n', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cell, cell), min_size=1), st.sampled_from(",;|"))
def test_whatever_csv_writes_is_read_back(read, rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("text", "label"), *rows])
    assert read(written.getvalue()) == rows
