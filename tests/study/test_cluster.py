import json
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import prunelab
from prunelab import PrunelabError, load_results
from tests.study.helpers import assert_same_scores, fitted, held, probing, study, wait_until

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cluster:
    def __init__(self, start, folder):
        self.start, file = start, folder / "scheduler.json"
        options = [*LOOPBACK, "--port", "0", "--scheduler-file", file]
        self.scheduler = start("-m", "distributed.cli.dask_scheduler", *options, **QUIET)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def workers(self, count, **keywords):
        options = [self.address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]
        module = "distributed.cli.dask_worker"
        started = [self.start("-m", module, *options, **QUIET, **keywords) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return started


@pytest.fixture
def cluster(start, tmp_path):
    return Cluster(start, tmp_path)


def test_a_lost_workers_tasks_are_redone(cluster, command, tmp_path, calm):
    workers = cluster.workers(2)
    (tmp_path / "hold").touch()
    process = command(f"cluster={cluster.address}")
    wait_until(lambda: len(held(tmp_path)) == 2)
    workers[0].kill()
    workers[0].wait()
    (tmp_path / "hold").unlink()

    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 0, errors
    assert set(fitted(tmp_path)) == {worker.pid for worker in workers}
    assert len(fitted(tmp_path)) > 60
    assert_same_scores(load_results(tmp_path / "out").scores, calm, ignore=["method"])

    # The worker has no copy of the user's files, nor of the data.
    own = "dataset=[iris,vote]", "discretizer=middle", "pruner=[rep,rule_post]"
    there = study(tmp_path / "there", *own, f"cluster={cluster.address}")
    here = study(tmp_path / "here", *own)
    assert_same_scores(there.scores, here.scores)
    assert there.curves.equals(here.curves)

    (tmp_path / "die").touch()
    with pytest.raises(PrunelabError, match="no worker for 1 seconds"):
        study(tmp_path / "x", *probing(tmp_path), f"cluster={cluster.address}", "cluster_wait=1")


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "freezes"])
def test_losing_the_scheduler_is_an_error(end, cluster, command):
    process = command(f"cluster={cluster.address}", "cluster_wait=4")
    assert any("for a worker" in line for line in process.stderr)
    cluster.scheduler.send_signal(end)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert f"The cluster at {cluster.address} failed" in errors and "Traceback" not in errors


def test_an_unreachable_scheduler_is_an_error(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(PrunelabError, match="No Dask scheduler answers"):
            study(tmp_path, f"cluster={address}", "cluster_wait=0.5")


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.1:port", "http://127.0.0.1:1"])
def test_a_malformed_address_is_an_error(address, tmp_path):
    with pytest.raises(PrunelabError, match="must be tcp://HOST:PORT"):
        study(tmp_path, f"cluster={address}")


@pytest.mark.parametrize("fault", ["cannot load prunelab", "has a different prunelab"])
def test_a_worker_without_this_prunelab_is_an_error(fault, cluster, tmp_path):
    other = tmp_path / "other/prunelab"
    ignored = shutil.ignore_patterns("sets")
    shutil.copytree(Path(prunelab.__file__).parent, other, ignore=ignored)
    if "different" in fault:
        (other / "pruners/more.py").write_text("MORE = 1\n")
    else:
        (other / "__init__.py").write_text("raise ModuleNotFoundError('No module prunelab')\n")
    cluster.workers(1, env=os.environ | {"PYTHONPATH": str(other.parent)})
    with pytest.raises(PrunelabError, match=fault):
        study(tmp_path / "out", f"cluster={cluster.address}")
