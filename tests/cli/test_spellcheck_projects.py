"""`lafz spellcheck` on a project's folders, with its settings."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.formats.documents import PIECES, filled
from tests.processes import require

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
    template, name = (
        head + between.join(pieces) + tail,
        "strings.XML" if kind == "android" else f"a.{kind.upper()}",
    )
    write(dict.fromkeys([name, "b.txt"], filled(template, WRONG, WRONG)))
    write({"lafz.toml": 'language = "hi"'})
    status = int(kind in ("markdown", "mdx"))  # an error in a heading is left
    assert lafz("spellcheck", "--write", name).exit_code == status
    assert lafz("spellcheck", "--write", "--format", kind, "b.txt").exit_code == status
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
    assert (run.stdout, run.exit_code) == ("", 0)


@pytest.mark.parametrize("setting", ["excludes = []", "exclude = ['bin\\']"])
def test_a_wrong_setting_is_named(lafz, setting):
    write({"lafz.toml": setting})
    run = lafz("spellcheck", stdin=LINE)
    assert run.exit_code == 2
    assert re.search(r"lafz\.toml.*exclude", run.stderr)


def test_the_hook_skips_what_a_named_file_would_not(lafz):
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8")
    _, *hook = shlex.split(re.search("entry: (.*)", hooks)[1])
    write({"lafz.toml": 'exclude = ["old.md"]', "old.md": LINE, "new.md": LINE, "a.py": LINE})
    assert flagged(lafz(*hook, "old.md", "new.md", "a.py")) == ["new.md"]
    assert flagged(lafz("spellcheck", "old.md", "a.py")) == ["old.md", "a.py"]


@pytest.mark.parametrize("program", [["git", "apply"], ["patch", "-p1"]], ids=lambda p: p[0])
@pytest.mark.parametrize(
    "text",
    [
        LINE.strip(),
        f"\ufeff{LINE}".replace("\n", "\r\n"),
        LINE * 2 + "\n" * 9 + LINE + "\n" * 4 + LINE,
    ],
)
def test_the_diff_is_what_write_would_do(lafz, request, program, text):
    require(request, program[0])
    names = ["docs/README.md", "docs/a b.txt", 'docs/"नाम"\t.txt']
    write(dict.fromkeys([*names, "README.md"], text))
    run = lafz("spellcheck", "--diff", str(Path("docs").resolve()))
    assert (run.exit_code, Path(names[0]).read_bytes().decode()) == (1, text)
    subprocess.run(program, input=run.stdout_bytes, check=True)
    assert {Path(name).read_bytes().decode() for name in names} == {text.replace(WRONG, RIGHT)}
    assert Path("README.md").read_bytes().decode() == text


def test_a_file_of_an_unknown_format_is_written_only_with_a_format(lafz):
    write({"app.js": (source := f"route('{WRONG}')")})
    run = lafz("spellcheck", "--write", "app.js")
    assert (run.exit_code, Path("app.js").read_text("utf-8")) == (1, source)
    assert "--format" in run.stderr
    assert "+++" not in lafz("spellcheck", "--diff", "app.js").stdout
    lafz("spellcheck", "--write", "--format", "text", "app.js")
    assert RIGHT in Path("app.js").read_text("utf-8")


def test_a_path_names_the_language_unless_the_user_does(lafz):
    write(dict.fromkeys(["locale/ne/a.txt", "m_mr.txt", "m_fr.txt", "hi/a.txt"], WRONG))
    assert flagged(lafz("spellcheck", ".")) == ["hi/a.txt", "m_fr.txt"]
    assert len(flagged(lafz("spellcheck", "--language", "hi", "."))) == 4


def test_roman_urdu_is_checked_in_a_folder_if_it_is_sure(lafz):
    write({"chat.txt": "Aap ka bohat shukirya mere dost.", "names.txt": "Shukirya\nTeh"})
    assert flagged(lafz("spellcheck", ".")) == ["chat.txt"]
    assert flagged(lafz("spellcheck", "--force-exclude", "chat.txt", "names.txt")) == ["chat.txt"]


def test_the_summary_counts_all_that_was_skipped(lafz):
    write({"a.md": f"# {LINE}{LINE}\nThe committee will meet again next week.", "b.py": ""})
    write({"out/c.txt": LINE, ".gitignore": "out", "ru.txt": "Привет, мир"})
    Path("de.po").write_bytes('msgid "a"\nmsgstr "während"'.encode("latin-1"))
    run = lafz("spellcheck", "--write", ".")
    assert run.stderr.splitlines() == [
        "lafz: de.po: skipped (not UTF-8).",
        "Checked 1 file: 2 findings, 1 fixed.",
        "Skipped 5 paths: 1 hidden, 1 of an unknown format, 1 not UTF-8, 1 ignored by git, "
        "1 in another language.",
        "Skipped 1 passage: 1 in English.",
    ]
    assert (run.exit_code, lafz("spellcheck", "de.po").exit_code) == (1, 2)
    assert "out: skipped (ignored by git)" in lafz("spellcheck", "--verbose", ".").stderr


def test_strict_and_no_context_reach_the_checker(lafz):
    unknown, confused = "वह झ्वांग्फ्लूक्स्ट्रा गया।", "हम सब यहाँ रहते है।"
    assert lafz("spellcheck", stdin=unknown).exit_code == 0
    assert lafz("spellcheck", "--strict", stdin=unknown).exit_code == 1
    assert lafz("spellcheck", stdin=confused).exit_code == 1
    assert lafz("spellcheck", "--no-context", stdin=confused).exit_code == 0
