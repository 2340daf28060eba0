import pytest


@pytest.fixture(scope="module")
def check(ask):
    return lambda text, **options: ask("spellcheck", text=text, **options)
