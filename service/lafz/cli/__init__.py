"""The `lafz` command."""

import json
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Option

from lafz.cli.classifying import classify
from lafz.cli.options import (
    AsJson,
    Folders,
    Language,
    ModelName,
    Offensive,
    TopK,
    failing_plainly,
    open_engine,
)
from lafz.cli.spelling import spellcheck
from lafz.errors import LafzError
from lafz.files.output import print_in_utf8
from lafz.jobs.listing import ModelEntry
from lafz.jobs.requests import AUTO, PredictNextRequest
from lafz.settings import read_settings

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _commands() -> None:
    """Next-word prediction, spelling and classification for Bengali, Hindi and Roman Urdu."""
    print_in_utf8()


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
    from lafz.api import server  # the other commands start sooner without it

    try:
        server.serve(
            read_settings(
                host=host, port=port, workers=workers, models=models, exclude=exclude, device=device
            )
        )
    except LafzError as error:
        raise SystemExit(f"lafz: {error}") from None


@app.command()
def predict(
    text: Annotated[str, Argument(help="The finished words.")] = "",
    prefix: Annotated[str, Option(help="What has been typed of the next word.")] = "",
    top_k: TopK = 5,
    language: Language = AUTO,
    model: ModelName = None,
    models: Folders = None,
    allow_offensive: Offensive = False,
    as_json: AsJson = False,
) -> None:
    """Print the likeliest next words, each with its probability."""
    with failing_plainly():
        request = PredictNextRequest(
            text=text,
            prefix=prefix,
            top_k=top_k,
            language=language,
            model=model,
            allow_offensive=allow_offensive,
        )
        answer = open_engine(models).predict_next(request)
    if as_json:
        print(json.dumps(asdict(answer), ensure_ascii=False))
        return
    for prediction in answer.predictions:
        print(f"{prediction.word}\t{prediction.probability:.3f}")


app.command()(spellcheck)
app.command()(classify)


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
