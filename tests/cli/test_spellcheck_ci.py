"""`lafz spellcheck` in a project's CI: baselines, and the formats of output."""

import json
from pathlib import Path

import jsonschema

from tests.cli.test_spellcheck_projects import LINE, WRONG, write
from tests.processes import npm_file

TWICE = "वह घर से से निकला।\n"


def test_a_baseline_hides_old_errors_wherever_their_lines_move(lafz):
    write({"docs/a.md": LINE})
    check = "spellcheck", ".", "--baseline", "old.json"
    assert lafz(*check).exit_code == 0
    write({"docs/a.md": f"नया पाठ।\n\n{LINE}"})
    assert lafz(*check).exit_code == 0
    write({"docs/a.md": f"यह {WRONG} बड़ा है।\n\n{LINE}"})
    run = lafz(*check)
    assert (run.exit_code, [line[:12] for line in run.stdout.splitlines()]) == (1, ["docs/a.md:1:"])
    assert [lafz(*check, *more).exit_code for more in (["--update-baseline"], [])] == [0, 0]


def test_a_file_that_is_no_baseline_is_never_replaced(lafz):
    write({"a.txt": LINE, "package.json": "{}"})
    assert (
        lafz("spellcheck", "a.txt", "--baseline", "package.json", "--update-baseline").exit_code
        == 2
    )
    assert Path("package.json").read_text() == "{}"


def test_a_project_switches_a_rule_off(lafz):
    write({"a.txt": TWICE})
    assert "[repeated-word]" in lafz("spellcheck", "a.txt").stdout
    write({"lafz.toml": 'disabled-rules = ["repeated-word"]'})
    assert lafz("spellcheck", "a.txt").exit_code == 0


def test_github_gets_a_workflow_command_with_its_marks_escaped(lafz):
    write({"a,b.txt": f"\n{LINE}"})
    (line,) = lafz("spellcheck", "a,b.txt", "--output-format", "github").stdout.splitlines()
    assert line.startswith("::error file=a%2Cb.txt,line=2,endLine=2,col=4,endColumn=14,title=")


def test_sarif_follows_its_schema(request, lafz):
    schema = json.loads(npm_file(request, "lib/schemas/sarif-2.1.0-rtm.5.json").read_text())
    write({"a b.txt": LINE + TWICE})
    log = json.loads(lafz("spellcheck", "a b.txt", "--output-format", "sarif").stdout)
    jsonschema.validate(log, schema)
    first, second = log["runs"][0]["results"]
    assert (first["ruleId"], second["ruleId"]) == ("spelling", "repeated-word")
    assert first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.txt"
