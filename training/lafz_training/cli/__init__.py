"""The `lafz-train` command. Keras is imported late, so that help and bad files answer at once."""

import os

import typer

from lafz.common.signals import unwind_on_signals
from lafz.errors import LafzError
from lafz.files.streams import print_in_utf8
from lafz_training.cli.own_data import classifier, language_model
from lafz_training.cli.recipes import compare, pretrain, recipes, refit, run

app = typer.Typer(
    help="Train Lafz's models and export them as bundles.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(classifier)
app.command("language")(language_model)
for _command in (run, refit, pretrain, compare, recipes):
    app.command()(_command)


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Transformers would warn that PyTorch is absent.
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
    print_in_utf8()
    unwind_on_signals()
    try:
        app()
    except (LafzError, OSError) as error:
        raise SystemExit(f"lafz-train: {error}") from None
    except ModuleNotFoundError as error:
        remedy = "install Lafz with its `training` extra"
        raise SystemExit(f"lafz-train: {error.name} is missing; {remedy}.") from None
