import json
from pathlib import Path

import pytest


def test_every_other_byte_is_kept(lafz):
    Path("in.txt").write_bytes("\ufeffghar  12\r\n\r\n@ali\tLafz\rpani".encode())
    Path("own.txt").write_text("# ours\nlafz\n")
    assert (
        lafz(
            "transliterate", "--to", "hi", "in.txt", "-o", "in.txt", "--words", "own.txt"
        ).exit_code
        == 0
    )
    assert Path("in.txt").read_bytes().decode() == "\ufeffघर  12\r\n\r\n@ali\tLafz\rपानी"


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_file_may_be_longer_than_a_request(lafz, gap):
    Path("in.txt").write_text(f"pani{gap}" * 21_000)
    assert lafz("transliterate", "--to", "hi", "in.txt").stdout == f"पानी{gap}" * 21_000


def test_standard_input_and_json(lafz):
    printed = lafz("transliterate", "--to", "bn-Latn", "--json", stdin="আমি").stdout
    assert json.loads(printed)["transliterated"] == "ami"


@pytest.mark.parametrize(
    ("content", "to", "cause"),
    [
        (b"ghar \xff", "hi", "UTF-8"),
        ("ghar".encode("utf-16-le"), "hi", "UTF-8"),
        (b"ghar", "xx", "No model"),
    ],
)
def test_a_failure_loses_nothing(lafz, content, to, cause):
    Path("in.txt").write_bytes(content)
    run = lafz("transliterate", "--to", to, "in.txt", "-o", "in.txt")
    assert (run.exit_code, cause in run.stderr, Path("in.txt").read_bytes()) == (2, True, content)


def test_detect_language_prints_scores(lafz):
    assert lafz("detect-language", "ami kal office jabo").stdout.startswith("bn-Latn\t")


@pytest.mark.parametrize("lines", [1, 30])
def test_a_file_in_another_language_is_not_replaced(lafz, lines):
    Path("in.txt").write_text(text := "Please read the manual before you start.\n" * lines)
    run = lafz("transliterate", "--to", "hi", "in.txt", "-o", "in.txt")
    assert (run.exit_code, "English" in run.stderr, Path("in.txt").read_text()) == (2, True, text)
