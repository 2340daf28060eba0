"""python -m benchmarks.accuracy --data data"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from benchmarks.accuracy.figures import Figure
from benchmarks.accuracy.material import LANGUAGES, Material
from benchmarks.accuracy.report import Result, draw_chart, write_page
from benchmarks.accuracy.runs import Run, lafz_runs, peer_runs
from benchmarks.records import recorded
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings


def main(
    data: Annotated[Path, Option(help="Laid out as for training, with the test files.")],
    work: Annotated[
        Path, Option(help="Keeps finished runs, so that a second call resumes.")
    ] = Path("runs/accuracy"),
    page: Annotated[Path, Option(help="The chart goes beside it.")] = Path("docs/accuracy.md"),
    split: Literal["test", "dev"] = "test",
) -> None:
    """Score the models that `lafz serve` would load, and their peers."""
    engine, results = Engine(Settings()), []
    for language in LANGUAGES:
        material = Material(data, language, split)
        models = "-".join(m.digest[:12] for m in engine.models if m.language == language)
        for run in lafz_runs(engine, material):
            results += measure(run, work / split / models)
        for run in peer_runs(material, work):
            results += measure(run, work / split / "peers")
    write_page(results, split, page)
    draw_chart(results, page.with_suffix(".svg"))


def measure(run: Run, folder: Path) -> list[Result]:
    rows = recorded(folder, " ".join(run[:3]), run.measure)
    figures = {name: Figure(*row) for name, row in rows.items()}
    print(*run[:3], {name: round(f.value, 2) for name, f in figures.items()}, file=sys.stderr)
    return [Result(*run[:3], name, figure) for name, figure in figures.items()]


if __name__ == "__main__":
    typer.run(main)
