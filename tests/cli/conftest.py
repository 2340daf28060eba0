import pytest
from typer.testing import CliRunner

from lafz import cli
from lafz.cli import classifying, evaluating, moderating, options, transliterating
from lafz.cli.spelling import command as spelling


@pytest.fixture
def lafz(engine, monkeypatch, tmp_path):
    """Runs a command in an empty folder, on the shipped models, which are loaded only once."""
    monkeypatch.chdir(tmp_path)
    for module in (cli, classifying, evaluating, moderating, options, spelling, transliterating):
        monkeypatch.setattr(module, "open_engine", lambda _: engine)
    return lambda *arguments, stdin=None: CliRunner().invoke(
        cli.app, arguments, stdin, catch_exceptions=False
    )
