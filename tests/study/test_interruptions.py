import os
import signal
import sqlite3
import time
from contextlib import closing, suppress

import pandas as pd
import psutil
import pytest

from prunelab import load_results
from tests.study.helpers import assert_same_scores, fitted, held, probing, study, wait_until

resource = pytest.importorskip("resource")


def stored(folder):
    with closing(sqlite3.connect(folder / "out/store/fits.sqlite")) as store:
        return store.execute("SELECT count(*) FROM fits").fetchone()[0]


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def resume(folder, calm):
    """The same study fits just what the store lacks, and ends with the calm scores."""
    kept, before = stored(folder), len(fitted(folder))
    assert kept > 0
    (folder / "hold").unlink(missing_ok=True)
    scores = study(folder / "out", *probing(folder)).scores
    assert len(fitted(folder)) - before == 60 - kept // 2
    assert_same_scores(scores, calm, ignore=["method"])


@pytest.mark.parametrize("end", ["ctrl-c", "terminate", "kill", "kill a worker"])
def test_a_stopped_run_leaves_no_workers_and_goes_on(end, command, tmp_path, calm):
    (tmp_path / "hold").touch()
    process = command("n_jobs=2")
    wait_until(lambda: len(held(tmp_path)) == 2 and stored(tmp_path))
    children = psutil.Process(process.pid).children(recursive=True)
    assert set(held(tmp_path)) <= {child.pid for child in children}

    if end == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    elif end == "kill a worker":
        os.kill(held(tmp_path)[0], signal.SIGKILL)
    else:
        getattr(process, end)()
    errors = process.communicate(timeout=60)[1]

    code, words = {
        "ctrl-c": (130, "Stopped"),
        "terminate": (130, "Stopped"),
        "kill": (-signal.SIGKILL, ""),
        "kill a worker": (1, "A worker died"),
    }[end]
    assert process.returncode == code
    assert words in errors and "Traceback" not in errors
    wait_until(lambda: not any(map(alive, children)), 10)
    assert not (tmp_path / "out/manifest.json").exists()
    resume(tmp_path, calm)


def test_ctrl_c_while_workers_start_prints_no_traceback(command):
    process = command("n_jobs=2")

    def starting():
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(process.pid).children()
            return any("LokyProcess" in " ".join(child.cmdline()) for child in children)

    wait_until(starting)
    time.sleep(0.1)  # far enough for Python to have its own handler
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130


def test_a_full_disk_is_a_plain_error_and_the_run_goes_on(command, tmp_path, calm):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    process = command(prepare=limit)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert "Cannot write to out" in errors and "Traceback" not in errors
    assert stored(tmp_path) < 120
    resume(tmp_path, calm)


def test_a_second_run_into_a_folder_waits_for_the_first(command, tmp_path, calm):
    (tmp_path / "hold").touch()
    first = command()
    wait_until(lambda: held(tmp_path))
    second = command()
    assert "Another run is using out" in second.stderr.readline()
    (tmp_path / "hold").unlink()

    assert first.wait(60) == second.wait(60) == 0
    assert fitted(tmp_path) == [first.pid] * 60
    assert_same_scores(load_results(tmp_path / "out").scores, calm, ignore=["method"])
    written = pd.read_csv(tmp_path / "out/scores.csv")
    assert written.accuracy.tolist() == pytest.approx(calm.accuracy.tolist())
