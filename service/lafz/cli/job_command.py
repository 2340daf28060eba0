"""The command that follows from a job's declaration: its text, and a flag for each other field."""

import json
from collections.abc import Callable
from dataclasses import asdict
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic.fields import FieldInfo
from typer import Argument, Option

from lafz.cli import options
from lafz.engine.jobs import AnyJob


def job_command(job: AnyJob) -> Callable[..., None]:
    def command(models: list[Path] | None, as_json: bool, **fields: Any) -> None:
        with options.failing_plainly():
            request = job.request(**fields)
            answer = options.open_engine(models).ask(job, request)
        if job.lines and not as_json:
            for line in job.lines(answer):
                print(line)
        else:
            print(json.dumps(asdict(answer), ensure_ascii=False))

    types = get_type_hints(job.request)
    parameters = [
        *(_parameter(name, types[name], field) for name, field in job.request.model_fields.items()),
        Parameter("models", Parameter.KEYWORD_ONLY, default=None, annotation=options.Folders),
        Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=options.AsJson),
    ]
    # typer reads a command's flags and help from these.
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__doc__ = job.summary
    return command


def _parameter(name: str, kind: Any, field: FieldInfo) -> Parameter:
    # Named, or typer would add a --no- form.
    flags = [f"--{name.replace('_', '-')}"] if field.default is False else []
    usage = (Argument if name == "text" else Option)(*flags, help=field.description)
    default = Parameter.empty if field.is_required() else field.default
    annotation = Annotated[kind, usage]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
