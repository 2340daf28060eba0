import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests import rules_page
from tests.processes import require
from tests.samples import alike

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(kind, page="README.md"):
    found = re.findall(rf"```{kind}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.split()[1])
def test_the_readmes_commands_print_what_it_shows(request, address, block):
    require(request, "curl")
    command, shown = block.removeprefix("$ ").split("\n", 1)
    printed = subprocess.run(
        command.replace("127.0.0.1:8000", address),
        shell=True,
        env={**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    ).stdout
    if shown.startswith("{"):
        assert json.loads(printed) == alike(json.loads(shown), tolerance=0.01)
    else:
        assert printed == shown


def api_examples():
    """Each request in the API's page, with its route and the answer that follows it."""
    for section in (ROOT / "docs/api.md").read_text("utf-8").split("\n## "):
        heading = section.partition("\n")[0]
        route = "/predict-next/batch" if heading == "Batches" else heading.removeprefix("POST ")
        for pair in re.findall(r"```json\n([^`]*)```\n```json\n([^`]*)```", section):
            yield pytest.param(route, *map(json.loads, pair), id=route)


def without_empty_lists(value):
    if isinstance(value, dict):
        return {name: without_empty_lists(item) for name, item in value.items() if item != []}
    return list(map(without_empty_lists, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(("route", "body", "shown"), list(api_examples()))
def test_the_apis_examples_are_real_answers(client, route, body, shown):
    answer = client.post(route, json=body).json()
    assert without_empty_lists(answer) == alike(shown, tolerance=0.01)


def test_the_apis_example_of_an_error_is_a_real_one(client):
    answer = client.post("/classify", json={"text": "வணக்கம் நண்பா"}).json()
    assert answer == json.loads(blocks("json", "docs/api.md")[-1])


@pytest.mark.parametrize("page", ["README.md", "docs/editors.md"])
def test_a_pages_python_gives_what_it_shows(page):
    (block,) = blocks("pycon", page)
    examples = doctest.DocTestParser().get_doctest(block, {}, page, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_page_of_rules_is_up_to_date():
    assert rules_page.PATH.read_text("utf-8") == rules_page.content()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
