"""Which fits are still to be made, and how they are divided into tasks."""

import hashlib
from itertools import product

from prunelab.study.design import Method, Study
from prunelab.study.evaluate import Fold, Task
from prunelab.study.fingerprints import LOADED
from prunelab.study.inputs import Input
from prunelab.study.store import Store

# Work is counted in cells. A task of this much takes some tenths of a second: enough to hide
# its overhead, and little to lose.
_TASK_WORK = 6_000_000
_FIT_WORK = 8_000


def fit_keys(study: Study, inputs: list[Input]) -> list[list[str]]:
    """By data set and method, a hash of everything that the scores depend on."""
    design = LOADED, study.general.seed, study.cv.folds
    methods = [
        repr((design, m.code, [type(part).__qualname__ for part in m.parts.values()]))
        + repr([{k: _plain(v) for k, v in own.items()} for own in m.options.values()])
        for m in study.methods
    ]
    return [
        [hashlib.sha256((each.hash + method).encode()).hexdigest()[:32] for method in methods]
        for each in inputs
    ]


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _sharing_order(methods: list[Method]) -> list[int]:
    """Methods that can share trees come together, because a worker keeps one set of trees."""
    shared = [repr((method.perturb, method.discretizer)) for method in methods]
    return sorted(range(len(methods)), key=shared.__getitem__)


def pending(study: Study, inputs: list[Input], keys: list[list[str]], store: Store) -> list[Task]:
    """The largest data sets come first, so that no worker is left with one at the end."""
    general, cv, tasks = study.general, study.cv, []
    order = _sharing_order(study.methods)
    for number in sorted(range(len(inputs)), key=lambda i: -inputs[i].data.X.size):
        done = [store.finished(key, general.optimal, study.curves.repeats) for key in keys[number]]
        folds = [
            Fold(*place, methods, place[0] < study.curves.repeats)
            for place in product(range(cv.repeats), range(cv.folds))
            if (methods := tuple(m for m in order if place not in done[m]))
        ]
        fit_work = inputs[number].data.X.size + _FIT_WORK
        most = max((len(fold.methods) for fold in folds), default=1)
        step = max(1, min(_TASK_WORK // (fit_work * most), cv.folds, len(folds) // 2))
        for start in range(0, len(folds), step):
            own = folds[start : start + step]
            methods_used = {m: study.methods[m] for fold in own for m in fold.methods}
            work = fit_work * sum(len(fold.methods) for fold in own)
            tasks.append(
                Task(
                    number, inputs[number].hash, own, methods_used, cv.folds, general.seed,
                    general.optimal, work,
                )
            )  # fmt: skip
    return tasks
