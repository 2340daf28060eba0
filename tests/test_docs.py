import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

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
        assert json.loads(printed) == alike(json.loads(shown), tolerance=0.02)
    else:
        assert printed == shown


@pytest.mark.parametrize("page", ["README.md", "docs/keyboard.md"])
def test_a_pages_python_gives_what_it_shows(page):
    (block,) = blocks("pycon", page)
    examples = doctest.DocTestParser().get_doctest(block, {}, page, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
