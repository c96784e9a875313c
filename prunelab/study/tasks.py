"""Which fits are still to be made, and how they are divided into tasks."""

import hashlib
from functools import cache
from itertools import product

from prunelab.study.design import Study
from prunelab.study.evaluate import Fold, Task
from prunelab.study.inputs import Input
from prunelab.study.store import Store
from prunelab.study.user_code import environment, source_hash

# Work is counted in cells. A task of this much takes some tenths of a second: enough to hide
# its overhead, and little to lose.
_TASK_WORK = 6_000_000
_FIT_WORK = 8_000


def fit_keys(study: Study, inputs: list[Input]) -> list[list[str]]:
    """By data set and method, a hash of everything that the scores depend on."""
    code = cache(source_hash)
    design = environment(), study.general.seed, study.cv.folds
    methods = [
        repr((design, [(type(p).__qualname__, code(type(p))) for p in m.parts.values()]))
        + repr([{k: _plain(v) for k, v in own.items()} for own in m.options.values()])
        for m in study.methods
    ]
    return [
        [hashlib.sha256((each.hash + method).encode()).hexdigest()[:32] for method in methods]
        for each in inputs
    ]


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def pending(study: Study, inputs: list[Input], keys: list[list[str]], store: Store) -> list[Task]:
    """The largest data sets come first, so that no worker is left with one at the end."""
    general, cv, tasks = study.general, study.cv, []
    for number in sorted(range(len(inputs)), key=lambda i: -inputs[i].data.X.size):
        done = [store.finished(key, general.optimal, study.curves.repeats) for key in keys[number]]
        folds = [
            Fold(*place, methods, place[0] < study.curves.repeats)
            for place in product(range(cv.repeats), range(cv.folds))
            if (methods := tuple(m for m, own in enumerate(done) if place not in own))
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
