import time
from pathlib import Path

import pandas as pd

from prunelab import run

PROBES = Path(__file__).parent / "probes"
SMALL = ["dataset=iris", "cv.folds=3", "cv.repeats=2", "report=false", "n_jobs=1"]


def study(out, *overrides, **keywords):
    keywords = {"config_dir": PROBES, "verbose": False} | keywords
    return run(overrides=[*SMALL, f"out={out}", *overrides], **keywords)


def probing(folder):
    """Overrides for 60 folds in 20 tasks, with the probe among the pruners."""
    return ["pruner=[rep,probe]", f"pruner.probe.folder='{folder}'", "cv.repeats=20"]


def fitted(folder):
    """The process id behind each fit of the probe."""
    log = folder / "log"
    return [int(pid) for pid in log.read_text().split()] if log.exists() else []


def held(folder):
    return [int(path.name.removeprefix("held-")) for path in folder.glob("held-*")]


def assert_same_scores(a, b, ignore=()):
    a, b = (s.drop(columns=["fit_seconds", *ignore]).reset_index(drop=True) for s in (a, b))
    assert len(a)
    pd.testing.assert_frame_equal(a, b, check_exact=True)


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.02)
