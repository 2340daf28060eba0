"""The `lafz` command."""

import json
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import typer
from typer import Option

from lafz.cli.classifying import classify
from lafz.cli.evaluating import evaluate
from lafz.cli.job_command import job_command
from lafz.cli.moderating import moderate
from lafz.cli.options import FAILED, AsJson, Folders, complain, failing_plainly, open_engine
from lafz.cli.spelling.command import spellcheck
from lafz.cli.transliterating import transliterate
from lafz.common import metrics_folder
from lafz.engine.engine import Engine
from lafz.engine.jobs import JOBS
from lafz.engine.listing import ModelEntry
from lafz.engine.settings import read_settings
from lafz.errors import FileError, LafzError
from lafz.files.streams import guard_standard_streams
from lafz.jobs.spelling.listing import list_rules
from lafz.runtime.storage.indexes import STORE_FAILURES

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def run() -> None:
    """Run the command line. Every failure exits 2, since 1 means that errors were found."""
    if sys.argv[1:2] == ["serve"]:  # a server exits 1, and goes on when its log cannot be written
        app()
    guard_standard_streams()
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except Exception as error:
        with suppress(FileError):  # standard error may be the stream that fails
            if isinstance(error, LafzError | OSError):
                complain(error)
            else:
                traceback.print_exc()
        sys.exit(FAILED)


def _version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"lafz {version('lafz')}")
        raise typer.Exit


@app.callback()
def _commands(
    _: Annotated[
        bool, Option("--version", help="Print the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Prediction, spelling, classification and transliteration for Bengali, Hindi and Urdu."""


@app.command()
def serve(
    host: Annotated[str | None, Option(help="Address to bind.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="Port to bind.", show_default="8000")] = None,
    workers: Annotated[int | None, Option(help="Processes to run.", show_default="1")] = None,
    models: Folders = None,
    exclude: Annotated[
        list[str] | None, Option(help="A model, or model:task, not to load.")
    ] = None,
    device: Annotated[str | None, Option(help="auto, cpu or cuda.", show_default="auto")] = None,
) -> None:
    """Serve the models over HTTP. Each option is also a LAFZ_* variable."""
    try:
        settings = read_settings(
            host=host, port=port, workers=workers, models=models, exclude=exclude, device=device
        )
        with metrics_folder.shared_by(settings.workers):
            from lafz.api.server import run as server  # the other commands start sooner without it

            server.serve(settings)
    except LafzError as error:
        raise SystemExit(f"lafz: {error}") from None


# These read files, and so need more than their declarations give.
_OWN_COMMANDS: dict[str, Callable[..., None]] = {
    "spellcheck": spellcheck,
    "classify": classify,
    "moderate": moderate,
    "transliterate": transliterate,
}
for _job in JOBS:
    app.command(_job.command or _job.name)(_OWN_COMMANDS.get(_job.name) or job_command(_job))
app.command()(evaluate)


@app.command()
def lsp(
    models: Folders = None,
    _: Annotated[bool, Option("--stdio", hidden=True)] = True,  # many editors add it
) -> None:
    """Check documents in an editor, as a language server on standard input and output."""
    from lafz.lsp.server import Server  # the other commands start sooner without it

    with failing_plainly():
        Server(open_engine(models)).lsp.start_io()


@app.command()
def rules(as_json: AsJson = False) -> None:
    """List the rules of spelling, grammar and punctuation."""
    if as_json:
        print(
            json.dumps({"rules": [rule.model_dump() for rule in list_rules()]}, ensure_ascii=False)
        )
        return
    for rule in list_rules():
        print(f"{rule.id} ({rule.kind}; {', '.join(rule.languages)}): {rule.message}")


@app.command()
def index(models: Folders = None) -> None:
    """Build the models' indexes now, and not at their first use. See LAFZ_CACHE_DIR."""
    with failing_plainly():
        settings = read_settings(models=models, device="cpu")
        STORE_FAILURES.clear()
        Engine(settings)
        if causes := "; ".join(sorted(STORE_FAILURES)):
            raise FileError(f"The indexes cannot be stored in {settings.cache_dir}: {causes}.")


@app.command("models")
def list_models(models: Folders = None, as_json: AsJson = False) -> None:
    """List the models, with their jobs, tasks and labels."""
    with failing_plainly():
        entries = [ModelEntry.of(model) for model in open_engine(models).models]
    if as_json:
        print(json.dumps({"models": [e.model_dump() for e in entries]}, ensure_ascii=False))
        return
    for entry in entries:
        print(f"{entry.name} ({entry.language}, {entry.architecture}): {', '.join(entry.jobs)}")
        for name, task in entry.tasks.items():
            print(f"  {name}: {', '.join(task.labels)}")
