"""Run tasks on this machine's cores."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Generator

import cloudpickle
from joblib import Parallel, delayed, effective_n_jobs
from joblib.externals.loky import BrokenProcessPool, get_reusable_executor

from prunelab.data.dataset import Dataset
from prunelab.errors import PrunelabError
from prunelab.study.evaluate import Outcome, Task, evaluate


def run_locally(tasks: list[Task], data: list[Dataset], n_jobs: int) -> Generator[Outcome]:
    workers = min(effective_n_jobs(n_jobs), len(tasks))
    if workers <= 1:
        yield from (evaluate(task, data[task.dataset]) for task in tasks)
        return
    parallel = Parallel(
        workers,
        backend="loky",
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,  # shared memory would outlive a killed run
        pre_dispatch="4*n_jobs",
        initializer=_follow_parent,
        initargs=(os.getpid(),),
    )
    calls = (delayed(evaluate_sent)(cloudpickle.dumps(task), data[task.dataset]) for task in tasks)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*tasks .*(cancelled|executed but not used)")
            yield from parallel(calls)
    except BrokenProcessPool:
        raise PrunelabError(
            "A worker died, perhaps for lack of memory. The finished work is kept: run the same "
            "command to go on, with a lower n_jobs if it happens again."
        ) from None
    finally:
        # Idle workers would hold their memory, and the user's code as it was.
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def evaluate_sent(task: bytes, data: Dataset) -> Outcome:
    """The task comes pickled by cloudpickle, with the user's code in it."""
    return evaluate(cloudpickle.loads(task), data)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and exit if the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere an orphan's parent id does not change
        threading.Thread(target=watch, daemon=True).start()
