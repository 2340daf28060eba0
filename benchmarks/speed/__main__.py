"""python -m benchmarks.speed --help"""

import gc
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from benchmarks.accuracy.material import LANGUAGES, Material
from benchmarks.speed import (
    devices,
    editor,
    length,
    memory,
    release,
    replicas,
    serving,
    spelling,
    texts,
    transliteration,
    workers,
)
from benchmarks.speed.load import Bodies
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from lafz_training.tables import markdown


def main(
    data: Annotated[Path, Option(help="Laid out as for training.")],
    names: Annotated[list[str] | None, Argument(help="Tables to print; by default all.")] = None,
    seconds: Annotated[int, Option(help="Of each run of wrk.")] = 10,
    requests: Annotated[int, Option(help="Requests for the `memory` table.")] = 200_000,
    work: Annotated[Path, Option(help="Keeps the peers' models.")] = Path("runs/accuracy"),
    baseline: Annotated[Path, Option(help="The Python of an earlier release.")] = Path(
        "runs/release/bin/python"
    ),
) -> None:
    """Print the tables of docs/speed.md, which names them."""
    materials = [Material(data, language, "dev") for language in LANGUAGES]
    typed = list(filter(Material.has_messages, materials))
    long = {m.language: "\n".join(texts.misspelt_lines(m, length.LONG)) for m in typed}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        bodies = Bodies(texts.keystrokes(materials), scratch / "keystrokes")
        tables: dict[str, Callable[[], Iterator[serving.Row]]] = {
            "serving": lambda: serving.against_litserve(bodies, seconds),
            "isolation": lambda: serving.beside_long_checks(bodies, long["hi"], seconds),
            "spelling": lambda: spelling.against_peers(_engine(), materials),
            "transliteration": lambda: transliteration.against_phonetisaurus(
                _engine(), materials, work
            ),
            "release": lambda: release.against_release(baseline, typed),
            "options": lambda: release.with_options(typed),
            "workers": lambda: workers.two_against_one(materials[1], scratch),
            "length": lambda: length.by_length(_engine(), long),
            "editor": lambda: editor.after_one_key(_engine(), long),
            "memory": lambda: memory.under_mixed_requests(
                Bodies(texts.mixed(materials, 2 * requests), scratch / "mixed"), requests, scratch
            ),
            "devices": lambda: devices.by_batch_size(texts.keystrokes(materials[:1])),
            "replicas": lambda: replicas.one_stopped(bodies, seconds),
        }
        if unknown := sorted(set(names or ()) - set(tables)):
            raise typer.BadParameter(f"{', '.join(unknown)} is not among {', '.join(tables)}.")
        for name in names or tables:
            header, *rows = tables[name]()
            print(f"{name}\n\n{markdown(header, rows)}\n", flush=True)


@cache
def _engine() -> Engine:
    engine = Engine(Settings())
    gc.freeze()  # as the server does
    return engine


if __name__ == "__main__":
    typer.run(main)
