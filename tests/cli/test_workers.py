from pathlib import Path

import pytest

LINES = [
    f"{n} {'bohat shukirya dost' if n % 3 else 'bilkul bakwas cheez hai'}" for n in range(1600)
]


@pytest.mark.parametrize(
    "command",
    [
        ("classify", "a.txt", "--task", "sentiment,hate"),
        ("spellcheck", "a.txt", "absent.txt", "b.txt", "--no-context"),
        ("transliterate", "a.txt", "--to", "ur"),
    ],
    ids=lambda command: command[0],
)
def test_two_workers_print_what_one_does(lafz, command):
    Path("a.txt").write_text("\n".join(["text", *LINES]))
    Path("b.txt").write_text(LINES[1])
    one, two = lafz(*command), lafz(*command, "--workers", "2")
    assert len(one.stdout.splitlines()) > 1000
    assert (two.exit_code, two.stdout, two.stderr) == (one.exit_code, one.stdout, one.stderr)
