import os
import shutil
import socket
import subprocess
import tempfile

import pytest

from lafz.common.metrics_folder import shared_by
from lafz.engine.settings import read_settings
from lafz.errors import SettingError
from tests.processes import LAFZ, free_port, serving


def refusal(**variables):
    run = subprocess.run(
        [*LAFZ, "serve"],
        env={**os.environ, "LAFZ_PORT": "0", **variables},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    return run.stderr


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"LAFZ_DEVICE": "tpu"}, "LAFZ_DEVICE"),
        ({"LAFZ_API_KEY": " "}, "LAFZ_API_KEY: is blank"),
        ({"LAFZ_DEVICE": "cuda", "CUDA_VISIBLE_DEVICES": "-1"}, "CUDA does not work"),
    ],
)
def test_a_setting_that_cannot_work_stops_the_start(variables, cause):
    assert cause in refusal(**variables)


def test_a_damaged_bundle_stops_the_start(tiny, tmp_path):
    shutil.copytree(tiny.bundle, tmp_path / "mine")
    (tmp_path / "mine/learner.onnx").write_bytes(b"")
    assert "mine is damaged: learner.onnx" in refusal(LAFZ_MODELS=str(tmp_path))


def test_onnx_runtime_keeps_no_telemetry(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    home = tmp_path / "home"
    home.mkdir()
    folders = {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    with serving(tmp_path, LAFZ_EXCLUDE="bn-cocnn,hi-cocnn", **folders):
        assert not list(home.rglob(".onnxruntime"))


def test_an_option_wins_over_its_variable(monkeypatch):
    monkeypatch.setenv("LAFZ_PORT", "1")
    monkeypatch.setenv("LAFZ_EXCLUDE", "a, b:c,")
    settings = read_settings(port=2, exclude=None)
    assert (settings.port, settings.exclude) == (2, ["a", "b:c"])


def test_workers_that_cannot_start_stop_the_server():
    assert "LAFZ_EXCLUDE names nothing" in refusal(LAFZ_WORKERS="2", LAFZ_EXCLUDE="nothing")


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_busy_port_stops_the_start_before_any_model_loads(workers):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = refusal(LAFZ_PORT=str(taken.getsockname()[1]), LAFZ_WORKERS=workers)
    assert "Cannot listen on 127.0.0.1" in said
    assert "Loaded" not in said


def test_workers_with_no_temporary_folder_say_so(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(SettingError, match="Set TMPDIR"), shared_by(workers=2):
        pass


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_ends_a_start_that_is_under_way(workers):
    """A signal that is ignored at the start stands for being a container's first process."""
    variables = {**os.environ, "LAFZ_WORKERS": workers, "LAFZ_PORT": str(free_port())}
    ignoring = ["sh", "-c", 'trap "" TERM; exec "$@"', "sh"]
    with subprocess.Popen(
        [*ignoring, *LAFZ, "serve"], env=variables, stderr=subprocess.PIPE
    ) as run:
        next(line for line in run.stderr if b"Running on the" in line)
        run.terminate()
        assert b"startup complete" not in run.stderr.read()
