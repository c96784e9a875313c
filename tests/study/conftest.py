import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.study.helpers import PROBES, SMALL, probing, study


@pytest.fixture
def start(tmp_path):
    """Start Python in a process group of its own, which ends with the test."""
    started = []

    def start(*arguments, prepare=lambda: None, **keywords):
        def before():
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
            prepare()

        keywords = {
            "cwd": tmp_path,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | keywords
        command = [sys.executable, *map(str, arguments)]
        started.append(
            subprocess.Popen(
                command, text=True, start_new_session=True, preexec_fn=before, **keywords
            )
        )
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        with process:
            pass


@pytest.fixture
def command(start, tmp_path):
    """Start the command line on the probe's study."""

    def command(*overrides, **keywords):
        arguments = ["--config-dir", PROBES, *SMALL, *probing(tmp_path), "out=out", *overrides]
        return start("-m", "prunelab", *arguments, **keywords)

    return command


@pytest.fixture(scope="session")
def calm(tmp_path_factory):
    """The scores of the probe's study when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("calm")
    return study(folder / "out", *probing(folder)).scores
