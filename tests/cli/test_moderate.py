import csv
import io


def test_each_row_gets_its_flag_and_its_masked_text(lafz, tmp_path):
    (tmp_path / "blocked.txt").write_text("\ufeffSatta\r\n\r\n")
    content = "text\nkal milte hain\ntu kamina hai\n=satta khelo\n"
    run = lafz("moderate", "-", "--blocked-words", "blocked.txt", stdin=content)
    assert [(row["flagged"], row["masked"]) for row in csv.DictReader(io.StringIO(run.stdout))] == [
        ("False", "kal milte hain"),
        ("True", "tu ****** hai"),
        ("True", "'=***** khelo"),
    ]


def test_a_wrong_threshold_is_refused(lafz):
    for threshold in ("high", "rudeness=0.5", "2"):
        assert lafz("moderate", "-", "--threshold", threshold, stdin="text\na\n").exit_code == 2
