import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lafz.files.folders import files_in
from lafz.files.locales import path_tags

FILES = ["a.txt", "keep.txt", "b c.md", "bin/a.txt", "d/a.txt", "d/keep.txt", "d/bin/keep.txt"]
RULES = [
    *("*.txt", "!keep.txt", "bin/", "!bin/", "bin\\", "/a.txt", "d/*", "!d/bin", "**/bin/*"),
    *("b c.md ", "# a.txt", "d", "*", "!*/", "!*.txt", "[ab]*", "[", "d/**", ""),
]
ignore_files = st.builds(
    lambda start, rules, end: start + end.join(rules) + end,
    st.sampled_from(["", "\ufeff"]),
    st.lists(st.sampled_from(RULES), max_size=4),
    st.sampled_from(["\n", "\r\n"]),
)


@settings(max_examples=150)
@given(ignore_files, ignore_files, st.sampled_from([".", "d", "d/bin"]))
def test_a_folder_has_the_files_that_git_sees(top_rules, inner_rules, below):
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()
        subprocess.run(["git", "init", "--quiet", "--template=", top], check=True)
        contents = {".gitignore": top_rules, "d/.gitignore": inner_rules}
        for name, text in (dict.fromkeys(FILES, "") | contents).items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(text.encode())
        folder, command = top / below, ["git", "ls-files", "-z", "--others", "--exclude-standard"]
        by_git = subprocess.check_output(command, cwd=folder, text=True).split("\0")
        found = [path for path, reason in files_in(folder, folder, lambda _: False) if not reason]
        assert set(found) == {folder / name for name in by_git if name.endswith((".txt", ".md"))}


@pytest.mark.parametrize(
    ("path", "tags"),
    [
        ("locale/ne/LC_MESSAGES/django.po", ("ne",)),
        ("m_fr.properties", ("fr",)),
        ("lib/app_pt_BR.arb", ("pt_BR",)),
        ("docs/mr/README.ur-Latn.md", ("ur-Latn", "mr")),
        ("src/strings-kok.json", ("kok",)),
        ("locales/new/a.json", ("new",)),
        ("sd@devanagari/film.mr.srt", ("mr", "sd@devanagari")),
        ("src/new/save-as.md", ()),
    ],
)
def test_the_languages_that_a_path_names(tmp_path, monkeypatch, path, tags):
    (home := tmp_path / "mr/project").mkdir(parents=True)
    monkeypatch.chdir(home)
    assert path_tags(Path(path)) == tags
