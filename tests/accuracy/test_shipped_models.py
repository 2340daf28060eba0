"""The shipped models score what baseline.toml says. A line that a model misses stays in its file.

A rise fails too, or the baseline would grow stale and hide a later drop. To accept a change, run
`python -m tests.accuracy.measures > tests/accuracy/baseline.toml`.
"""

import tomllib

import pytest

from tests.accuracy.measures import FOLDER, LANGUAGES, MEASURES

BASELINE = tomllib.loads((FOLDER / "baseline.toml").read_text("utf-8"))
# In points. Another processor may round a line or two the other way, and some files are short.
TOLERANCE = {"next_word": 1, "spelling": 4.5, "classification": 8.5, "fill_mask": 1}


@pytest.mark.parametrize("job", MEASURES)
def test_each_figure_is_that_of_the_baseline(library, job):
    changes = []
    for language in LANGUAGES:
        figures, baseline = MEASURES[job](library, language), BASELINE[job].get(language, {})
        assert figures.keys() == baseline.keys()
        for name, figure in figures.items():
            assert figure == pytest.approx(baseline[name], abs=TOLERANCE[job]), f"{language} {name}"
            changes.append(figure - baseline[name])
    assert abs(sum(changes) / len(changes)) <= TOLERANCE[job] / 3
