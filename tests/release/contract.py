"""All that a program can rely on, one fact a line.

At a release, `python -m tests.release.contract > tests/release/COMMIT.txt` records it.
"""

import dataclasses
import inspect
import json
from typing import get_args, get_type_hints

import typer

import lafz
import lafz.cli
import lafz_training.cli
from lafz.settings import Settings
from lafz_training.bert.recipe import BertRecipe
from lafz_training.recipe import Recipe, built_in_recipes

_LIMITS = ("type", "default", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def schema_facts(name, schema, root):
    if reference := schema.get("$ref"):
        target = root
        for step in reference.split("/")[1:]:
            target = target[step]
        yield from schema_facts(name, target, root)
    for limit in _LIMITS:
        # A table's default is its fields' own, and it may gain fields.
        if limit in schema and not (isinstance(schema[limit], dict) and schema[limit]):
            yield f"{name} {limit} {json.dumps(schema[limit])}"
    yield from (f"{name} may be {value}" for value in schema.get("enum", ()))
    for field, inner in schema.get("properties", {}).items():
        need = "required" if field in schema.get("required", ()) else "optional"
        yield f"{name}.{field} is {need}"
        yield from schema_facts(f"{name}.{field}", inner, root)
    for inner in schema.get("anyOf", ()):
        yield from schema_facts(name, inner, root)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from schema_facts(f"{name}[]", schema[key], root)


def route_facts(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"{route} is {operation['operationId']}"
            yield from (f"{route} may answer {status}" for status in operation["responses"])
            bodies = {
                "body": operation.get("requestBody", {}),
                "answer": operation["responses"]["200"],
            }
            for name, body in bodies.items():
                for content in body.get("content", {}).values():
                    yield from schema_facts(f"{route} {name}", content.get("schema", {}), document)
    # Generated clients name their classes after these.
    yield from (f"schema {name}" for name in document["components"]["schemas"])


def command_facts(program, app):
    for name, command in typer.main.get_command(app).commands.items():
        yield f"{program} {name}"
        arguments = 0
        for parameter in command.params:
            is_argument = parameter.param_type_name == "argument"
            arguments += is_argument
            default = "required" if parameter.required else f"default {parameter.default}"
            kind = "repeats" if parameter.multiple or parameter.nargs < 0 else "once"
            kind = "flag" if getattr(parameter, "is_flag", False) else kind
            for flag in [f"argument {arguments}"] if is_argument else parameter.opts:
                yield f"{program} {name} {flag} {kind} {default}"
                if kind == "repeats" and len(parameter.default or ()) == 1:
                    yield f"{program} {name} {flag} once default {parameter.default[0]}"


def python_facts():
    for name in lafz.__all__:
        value = getattr(lafz, name)
        yield f"lafz.{name}"
        yield from (f"lafz.{name} is a {base.__name__}" for base in value.__mro__[1:-1])
        for place, field in enumerate(
            dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        ):
            yield f"lafz.{name} field {place} is {field.name}"
    for name, method in inspect.getmembers(lafz.Lafz, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            for parameter in inspect.signature(method).parameters.values():
                if parameter.kind is parameter.VAR_KEYWORD:
                    (keywords,) = get_args(parameter.annotation)
                    yield from (f"Lafz.{name} takes {key}" for key in get_type_hints(keywords))
                else:
                    yield f"Lafz.{name} takes {parameter.replace(annotation=parameter.empty)}"


def facts(app):
    found = [*route_facts(app.openapi()), *python_facts()]
    found += command_facts("lafz", lafz.cli.app)
    found += command_facts("lafz-train", lafz_training.cli.app)
    found += (f"built-in recipe {name}" for name in built_in_recipes())
    for kind in (Settings, Recipe, BertRecipe):
        schema = kind.model_json_schema()
        found += schema_facts(kind.model_config.get("env_prefix", kind.__name__), schema, schema)
    return list(dict.fromkeys(found))


if __name__ == "__main__":
    from lafz.api.app import create_app
    from lafz.engine.engine import Engine

    print(*facts(create_app(Engine(Settings(), defer=True))), sep="\n")
