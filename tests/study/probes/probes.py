"""A user's components, which let tests watch a run from inside and hold it still."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from probe_helper import middle

from prunelab.discretizers import TreeCuts
from prunelab.pruners import Pruner


@dataclass(frozen=True)
class Probe(Pruner):
    """Logs each fit to `folder/log`, and obeys the files beside it. It prunes nothing."""

    folder: str = ""

    def fit(self, grower):
        folder = Path(self.folder)
        with (folder / "log").open("a") as log:
            print(os.getpid(), file=log)
        late = len((folder / "log").read_text().split()) > 12
        while late and (folder / "hold").exists():
            (folder / f"held-{os.getpid()}").touch()
            time.sleep(0.02)
        if late and (folder / "raise").exists():
            raise RuntimeError("out of luck")
        if (folder / "die").exists():
            os._exit(1)
        return grower.grow()


@dataclass(frozen=True)
class Middle(TreeCuts):
    def cuts(self, values, y):
        return [middle(values)]
