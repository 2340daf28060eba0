"""No shipped model may fall below its baseline. A line that a model misses stays in its file."""

import tomllib

import pytest

from tests.accuracy.measures import FOLDER, LANGUAGES, MEASURES

BASELINE = tomllib.loads((FOLDER / "baseline.toml").read_text("utf-8"))
# In points. Training again moves a line or two either way, and some files have few lines.
ALLOWED_DROP = {"next_word": 2, "spelling": 4.5, "classification": 8.5, "fill_mask": 2}


@pytest.mark.parametrize("job", MEASURES)
def test_no_figure_has_dropped(library, job):
    changes = []
    for language in LANGUAGES:
        figures, baseline = MEASURES[job](library, language), BASELINE[job].get(language, {})
        assert figures.keys() == baseline.keys()
        for name, figure in figures.items():
            assert figure >= baseline[name] - ALLOWED_DROP[job], f"{language} {name}"
            changes.append(figure - baseline[name])
    assert sum(changes) / len(changes) >= -ALLOWED_DROP[job] / 3
