"""The real command, with streams that fail and signals that come."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import LAFZ, eventually
from tests.samples import TINY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a shell")

WRONG, RIGHT = "তোমাকে অনেক ধন্নবাদ।\n", "তোমাকে অনেক ধন্যবাদ।\n"


def shell(script, folder, **variables):
    """Run a script in which "$@" is the command."""
    command, environment = ["bash", "-c", script, "bash", *LAFZ], os.environ | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def with_closed_pipe(folder, *arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        return subprocess.run(
            [*LAFZ, *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            stdout=pipe,
            stderr=subprocess.PIPE,
        )


@pytest.mark.parametrize(
    "arguments", ["models >/dev/full", "--version >/dev/full", "models >&-", "spellcheck <&-"]
)
def test_a_stream_that_fails_is_a_failure_with_a_message(tmp_path, arguments):
    run = shell(f'"$@" {arguments}', tmp_path)
    assert (run.returncode, run.stderr[:6], run.stderr.count("\n")) == (2, "lafz: ", 1)


def test_unbuffered_output_that_is_cut_short_is_a_failure(tmp_path):
    (tmp_path / "in.txt").write_text("1234567 " * 20_000)
    script = 'ulimit -f 20; "$@" spellcheck --write <in.txt >out.txt'
    run = shell(script, tmp_path, PYTHONUNBUFFERED="1")
    assert (run.returncode, "too large" in run.stderr) == (2, True)


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    run = with_closed_pipe(tmp_path, "models")
    assert (run.returncode, run.stderr) == (141, b"")


def test_a_closed_pipe_does_not_stop_the_writing_of_files(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(WRONG)
    assert with_closed_pipe(tmp_path, "spellcheck", "--write", ".").returncode == 0
    assert [path.read_text() for path in tmp_path.iterdir()] == [RIGHT] * 3


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_draft(tmp_path, number):
    def as_in_a_terminal():
        signal.signal(number, signal.SIG_DFL)

    command = [*LAFZ, "classify", "-", "--output", "out.csv"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=as_in_a_terminal, **pipes) as process:
        eventually(lambda: any(tmp_path.glob(".*/new")))
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (128 + number, b"")
    assert not any(tmp_path.iterdir())


def test_ctrl_c_during_the_imports_gives_no_traceback():
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*LAFZ, "spellcheck"], preexec_fn=as_in_a_terminal, **pipes) as process:
        eventually(lambda: "numpy" in Path(f"/proc/{process.pid}/maps").read_text())
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_index_fails_when_the_disk_takes_no_index(tmp_path):
    run = shell('ulimit -f 1; "$@" index', tmp_path, LAFZ_CACHE_DIR=str(tmp_path), **TINY)
    assert (run.returncode, "cannot be stored" in run.stderr) == (2, True)
