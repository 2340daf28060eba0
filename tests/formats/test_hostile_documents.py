import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_no_reader_passes_its_caps_on_time_and_memory():
    run = subprocess.run([sys.executable, "-m", "tests.formats.fuzz"], capture_output=True)
    assert run.returncode == 0, (run.stdout.splitlines()[-1], run.stderr)
