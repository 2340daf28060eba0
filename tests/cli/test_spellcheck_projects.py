"""`lafz spellcheck` on a project's folders, with its settings."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.formats.documents import PIECES, filled

WRONG, RIGHT = "विश्वविधालय", "विश्वविद्यालय"
LINE = f"वह {WRONG} गया।\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def flagged(run):
    return [line.partition(":")[0] for line in run.stdout.splitlines()]


@pytest.mark.parametrize("kind", PIECES)
def test_the_extension_or_the_option_gives_the_format(lafz, kind):
    head, pieces, between, tail = PIECES[kind]
    template, name = head + between.join(pieces) + tail, f"a.{kind.upper()}"
    write(dict.fromkeys([name, "b.txt"], filled(template, WRONG, WRONG)))
    assert lafz("spellcheck", "--write", name).exit_code == 0
    assert lafz("spellcheck", "--write", "--format", kind, "b.txt").exit_code == 0
    for path in (name, "b.txt"):
        assert Path(path).read_bytes().decode() == filled(template, RIGHT, WRONG)


def test_a_folder_gives_its_documents_in_our_languages(lafz):
    write(dict.fromkeys(["b.md", "a/c.txt", "a/d.py", ".git/e.txt", "a/out/f.txt"], LINE))
    write({".gitignore": "out/", "de.txt": "Das ist nicht Urdu", "tsconfig.json": "{ // a\n}"})
    run = lafz("spellcheck", ".")
    assert (flagged(run), run.exit_code) == (["a/c.txt", "b.md"], 1)


@pytest.mark.parametrize(
    ("name", "table"), [("lafz.toml", ""), ("pyproject.toml", "[tool.lafz]\n")]
)
@pytest.mark.parametrize(
    "setting", [f'words = ["{WRONG}"]', 'word-files = ["our.words"]', 'exclude = ["docs/"]']
)
def test_the_nearest_settings_hold_in_any_folder_below(lafz, monkeypatch, name, table, setting):
    write({name: table + setting, "our.words": WRONG, "docs/a.md": LINE})
    write({"docs/pyproject.toml": "[project]"})
    monkeypatch.chdir("docs")
    run = lafz("spellcheck", ".")
    assert (run.output, run.exit_code) == ("", 0)


def test_a_wrong_setting_is_named(lafz):
    write({"lafz.toml": "excludes = []"})
    run = lafz("spellcheck", stdin=LINE)
    assert run.exit_code == 2
    assert re.search(r"lafz\.toml.*excludes", run.stderr)


def test_the_hook_skips_what_a_named_file_would_not(lafz):
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8")
    _, *hook = shlex.split(re.search("entry: (.*)", hooks)[1])
    write({"lafz.toml": 'exclude = ["old.md"]', "old.md": LINE, "new.md": LINE, "a.py": LINE})
    assert flagged(lafz(*hook, "old.md", "new.md", "a.py")) == ["new.md"]
    assert flagged(lafz("spellcheck", "old.md", "a.py")) == ["old.md", "a.py"]


@pytest.mark.parametrize("text", [LINE, LINE.strip(), f"\ufeff{LINE}".replace("\n", "\r\n")])
def test_the_diff_is_what_write_would_do(lafz, text):
    write({"a.txt": text})
    run = lafz("spellcheck", "--diff", "a.txt")
    assert (run.exit_code, Path("a.txt").read_bytes().decode()) == (1, text)
    subprocess.run(["git", "apply", "-p0"], input=run.stdout_bytes, check=True)
    assert Path("a.txt").read_bytes().decode() == text.replace(WRONG, RIGHT)


def test_strict_and_no_context_reach_the_checker(lafz):
    unknown, confused = "वह झ्वांग्फ्लूक्स्ट्रा गया।", "हम सब यहाँ रहते है।"
    assert lafz("spellcheck", stdin=unknown).exit_code == 0
    assert lafz("spellcheck", "--strict", stdin=unknown).exit_code == 1
    assert lafz("spellcheck", stdin=confused).exit_code == 1
    assert lafz("spellcheck", "--no-context", stdin=confused).exit_code == 0
