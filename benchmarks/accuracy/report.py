"""Write the figures as Markdown tables and a chart."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.figures import SAMPLE_SIZE, Figure, mean_of
from lafz_training.tables import markdown

NEXT_WORD, SPELLING = "Next word", "Spelling of single words and clean text"
CONTEXT, CLASSIFICATION = "Spelling with planted errors", "Classification"
EDITING, LAFZ = "Spelling of real text", "Lafz"

KEYS, TRANSLITERATION = "Typing posts, with three offers", "Transliteration from Roman letters"

_CHARTED = {NEXT_WORD: "In the first 3", SPELLING: "Right word first", CLASSIFICATION: "Macro-F1"}
_PEER_COLOURS = {
    "KenLM": "#9aa0a6",
    "SymSpell": "#9aa0a6",
    "TF-IDF": "#9aa0a6",
    "Hunspell": "#d5d8dc",
}
_MEAN = "Mean"


class Result(NamedTuple):
    job: str
    system: str
    subject: str  # a language, or a language and a task
    measure: str
    figure: Figure


def write_page(results: list[Result], split: str, page: Path) -> None:
    parts = [
        "# Accuracy",
        f"Percentages on the {split} files, with 95% bootstrap intervals. "
        "[The method](#method) is below, with the command that writes these tables.",
        f"![Lafz beside its peers]({page.stem}.svg)",
    ]
    results = _with_means(results)
    for job in _distinct(result.job for result in results):
        parts += [f"## {job}", _table([result for result in results if result.job == job])]
    earlier = page.read_text("utf-8") if page.exists() else ""
    _, heading, method = earlier.partition("\n## Method\n")  # this section is not generated
    page.write_text("\n\n".join(parts) + "\n" + heading + method, "utf-8")


def draw_chart(results: list[Result], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure as Chart

    colours = {LAFZ: "#1a73e8", **_PEER_COLOURS}
    chart = Chart(figsize=(15, 3.6), layout="constrained")
    for axes, (job, measure) in zip(
        chart.subplots(1, 3, width_ratios=(3.6, 4.4, 9)), _CHARTED.items(), strict=True
    ):
        shown = [r for r in results if (r.job, r.measure) == (job, measure) and r.system in colours]
        subjects, systems = _distinct(r.subject for r in shown), _distinct(r.system for r in shown)
        width = 0.8 / len(systems)
        for index, system in enumerate(systems):
            of_system = [result for result in shown if result.system == system]
            offset = (index - (len(systems) - 1) / 2) * width
            values, lows, highs = np.array([result.figure for result in of_system]).T
            positions = [subjects.index(result.subject) + offset for result in of_system]
            margins = [values - lows, highs - values]
            axes.bar(positions, values, width, yerr=margins, color=colours[system], label=system)
        axes.set_xticks(range(len(subjects)), [subject.replace(" ", "\n") for subject in subjects])
        axes.set_title(f"{job.split(' of ')[0]}: {measure[0].lower()}{measure[1:]}, %", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.margins(y=0.2)
        axes.legend(frameon=False, ncols=3, loc="upper left", fontsize=8, columnspacing=1)
    with matplotlib.rc_context({"svg.hashsalt": "lafz", "svg.fonttype": "none"}):
        chart.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def _with_means(results: list[Result]) -> list[Result]:
    tasks = [result for result in results if result.job == CLASSIFICATION]
    means = []
    for system, measure in dict.fromkeys((result.system, result.measure) for result in tasks):
        figures = [r.figure for r in tasks if (r.system, r.measure) == (system, measure)]
        if len(figures) == len(_distinct(result.subject for result in tasks)):
            means.append(Result(CLASSIFICATION, system, _MEAN, measure, mean_of(figures)))
    return results + means


def _table(results: list[Result]) -> str:
    subjects = _distinct(result.subject for result in results)
    # Every system is scored on the same words, so their number is shown once.
    results = [r for r in results if r.system == LAFZ or not r.measure.endswith(SAMPLE_SIZE)]
    cells = {(r.measure, r.system, r.subject): _cell(r) for r in results}
    rows = []
    for measure in _distinct(result.measure for result in results):
        for i, system in enumerate(_distinct(r.system for r in results if r.measure == measure)):
            figures = [cells.get((measure, system, subject), "") for subject in subjects]
            rows.append(["" if i else measure, system, *figures])
    return markdown(["", "", *subjects], rows)


def _cell(result: Result) -> str:
    if result.measure.endswith(SAMPLE_SIZE):
        return f"{result.figure.value:.0f}"
    return "{:.1f} <sub>{:.1f}–{:.1f}</sub>".format(*result.figure)


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
