"""Run tasks on a Dask cluster. Nothing is read from or written to the workers' disks."""

import logging
import sys
import time
import warnings
from collections.abc import Generator
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle

from prunelab.data.dataset import Dataset
from prunelab.errors import PrunelabError
from prunelab.study.evaluate import Outcome, Task
from prunelab.study.fingerprints import LOADED
from prunelab.study.sending import pack

_IN_FLIGHT = 2000  # tasks given to the scheduler at a time


def run_on_cluster(
    tasks: list[Task], data: list[Dataset], address: str, patience: float
) -> Generator[Outcome]:
    """`patience` is how many seconds the cluster may be without a worker."""
    try:
        import distributed
    except ImportError:
        raise PrunelabError(
            'cluster= needs Dask. In the prunelab folder, run: pip install ".[cluster]"'
        ) from None
    try:  # a client with a malformed address hangs as it closes
        if not address.startswith("inproc://"):
            distributed.comm.get_address_host_port(address)
    except ValueError as error:
        raise PrunelabError(f"cluster must be tcp://HOST:PORT, not '{address}': {error}.") from None
    # Dask would log tracebacks for the faults that are reported here.
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client = distributed.Client(address, timeout=min(patience, 10), set_as_default=False)
        except Exception as error:
            raise PrunelabError(f"No Dask scheduler answers at {address}: {error}") from None
        try:
            yield from _run(client, tasks, data, patience)
        except distributed.KilledWorker:
            raise PrunelabError(
                "A task killed every worker that tried it, perhaps for lack of memory. "
                "The finished work is kept."
            ) from None
        except PrunelabError:
            raise
        except Exception as error:
            reason = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":.")
            raise PrunelabError(
                f"The cluster at {address} failed: {reason}. "
                "The finished work is kept: run the same command to go on."
            ) from None
        finally:
            with suppress(OSError):  # a scheduler that is gone cannot say goodbye
                client.close(timeout=5)


def _run(
    client: Any, tasks: list[Task], data: list[Dataset], patience: float
) -> Generator[Outcome]:
    call = _guarded()
    # As a task's result, not scattered: the scheduler can then make it again if a worker is lost.
    sent = {
        number: client.submit(bytes, cloudpickle.dumps(data[number]), pure=False)
        for number in dict.fromkeys(task.dataset for task in tasks)
    }
    waiting = iter(tasks)
    running: set[Any] = set()
    finished: SimpleQueue[Any] = SimpleQueue()
    staffed, said = time.monotonic(), False
    while True:
        for task in islice(waiting, _IN_FLIGHT - len(running)):
            arguments = LOADED, pack(task), sent[task.dataset]
            future = client.submit(call, *arguments, pure=False)
            future.add_done_callback(finished.put)
            running.add(future)
        if not running:
            return
        try:
            future = finished.get(timeout=1)
        except Empty:
            if client.status != "running":
                raise OSError("the scheduler is gone") from None
            if client.nthreads(callback_timeout=patience):
                staffed = time.monotonic()
            elif time.monotonic() - staffed > patience:
                raise PrunelabError(
                    f"The cluster has had no worker for {patience:g} seconds. Start some, "
                    "or raise cluster_wait. The finished work is kept."
                ) from None
            elif not said:
                print(f"Waiting up to {patience:g} seconds for a worker.", file=sys.stderr)
                said = True
            continue
        running.remove(future)
        staffed, outcome = time.monotonic(), future.result()
        if isinstance(outcome, str):
            raise PrunelabError(outcome)
        yield outcome


def _guarded() -> Any:
    # Local, so that it is sent as code, and runs even on a worker that cannot import prunelab.
    def call(expected: dict[str, str], task: bytes, data: bytes) -> Any:
        import pickle
        import socket

        try:
            from prunelab.study.sending import evaluate_sent
        except ImportError as error:
            return (
                f"A worker on {socket.gethostname()} cannot load prunelab: {error}. "
                "Install the same prunelab on every worker as here."
            )
        return evaluate_sent(expected, task, pickle.loads(data), threaded=True)

    return call
