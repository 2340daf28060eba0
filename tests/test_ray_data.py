import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from lafz import LafzError
from lafz.ray_data import LafzBatches

TEXTS = ["bohat acha mobile hai", "tu harami kutta hai", None, " ", "kal milte hain"]


@pytest.mark.parametrize(
    ("job", "fields"),
    [
        ("predict-next", {"top_k": 2}),
        ("spellcheck", {}),
        ("fill-mask", {}),
        ("classify", {"explain": True}),
        ("moderate", {"blocked_words": ["dost"]}),
        ("transliterate", {"to": "ur"}),
        ("detect-language", {}),
    ],
)
def test_each_job_adds_its_fields_and_marks_a_bad_row(ask, job, fields):
    text, answer = "bohat shukirya [MASK] dost", LafzBatches(job, "post", **fields)
    table, only_bad = (
        answer(pa.table({"post": pa.array(texts, pa.string())})) for texts in ([text, None], [None])
    )
    good, bad = table.to_pylist(maps_as_pydicts="strict")
    expected = {f"lafz_{name}": value for name, value in ask(job, text=text, **fields).items()}
    assert good == {"post": text, **expected, "lafz_error": None}
    assert (bad["lafz_language"], bad["lafz_error"][:13]) == (None, "invalid_value")
    assert only_bad.schema == table.schema


@pytest.mark.parametrize(
    "fields",
    [{"job": "sing"}, {"job": "classify", "top_k": 1}, {"job": "classify", "language": "xx"}],
)
def test_a_wrong_option_fails_at_once(fields):
    with pytest.raises(LafzError):
        LafzBatches(**fields)


def test_no_row_is_lost_or_doubled_when_an_actor_dies(tmp_path):
    (tmp_path / "in").mkdir()
    for first in range(0, 1000, 50):
        table = pa.table({"id": range(first, first + 50), "text": TEXTS * 10})
        parquet.write_table(table, tmp_path / "in" / f"{first}.parquet")
    # Without this file, Ray asks the cloud's metadata service where it runs, reporting or not.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    on_loopback = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    run = subprocess.run(
        [sys.executable, "-m", "tests.ray_cluster", tmp_path],
        cwd=Path(__file__).parents[1],
        # Ray lowers its workers' priority, so on a busy machine they would hardly run.
        env={**os.environ, **on_loopback, "HOME": str(tmp_path), "RAY_worker_niceness": "0"},
        capture_output=True,
        text=True,
        timeout=400,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    actors = [path.name.split("-")[1] for path in tmp_path.glob("actor-*")]
    assert len(actors) > len(set(actors)) == 2
    rows = parquet.read_table(tmp_path / "out").sort_by("id")
    assert rows["id"].to_pylist() == list(range(1000))
    assert rows["lafz_label"].to_pylist() == ["normal", "offensive", None, None, "normal"] * 200
    assert rows["lafz_error"].null_count == 600


def test_a_wrong_task_stops_the_run_also_with_no_language():
    with pytest.raises(LafzError, match="No such task"):
        LafzBatches("classify", task="hat")
