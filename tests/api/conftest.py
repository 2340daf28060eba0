import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import require

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def launch(request):
    browsers = {}

    def browser(program):
        require(request, program)
        if program not in browsers:
            kind, channel = (
                (playwright.chromium, None)
                if program == "chromium"
                else (playwright.firefox, "moz-firefox")
            )
            browsers[program] = kind.launch(executable_path=shutil.which(program), channel=channel)
        return browsers[program]

    with sync_playwright() as playwright:
        yield browser


@pytest.fixture
def program():
    return "chromium"
