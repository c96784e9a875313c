"""Run a checked study from its data to its files."""

import sys
from contextlib import closing
from typing import Any

from tqdm import tqdm

from prunelab.data.files import Files, from_frame, summary
from prunelab.data.table import Table
from prunelab.errors import PrunelabError
from prunelab.results import MANIFEST, Results
from prunelab.study import inputs, output, tasks
from prunelab.study.cluster import run_on_cluster
from prunelab.study.collect import collect
from prunelab.study.design import Source, Study
from prunelab.study.evaluate import Fit, Task
from prunelab.study.store import Store
from prunelab.study.user_code import by_value
from prunelab.study.workers import run_locally


def run_study(
    study: Study, frames: dict[str, Any] | None = None, verbose: bool = True
) -> tuple[Results, str]:
    """Returns the results, and a summary for the terminal. `frames` replace the study's data."""

    def say(text: str) -> None:
        if verbose:
            print(text, file=sys.stderr)

    inputs.check_size(len(frames or study.sources), study)
    sets = inputs.prepare(_tables(study, frames, say), study)
    notes = inputs.notes(sets, study)
    for note in notes:
        say(note)
    keys, with_page = tasks.fit_keys(study, sets), study.report.enabled or study.explain.enabled
    with output.open_store(study.out, say) as store:
        output.refuse_foreign(
            study.out, store, [MANIFEST, "scores.csv"] + ["report.html"] * with_page
        )
        pending = tasks.pending(study, sets, keys, store)
        total = len(sets) * len(study.methods) * study.cv.folds * study.cv.repeats
        new = sum(len(fold.methods) for task in pending for fold in task.folds)
        say(
            f"{study.general.name}: {len(sets)} × {len(study.methods)} × {study.cv.repeats} × "
            f"{study.cv.folds} (data sets × methods × repeats × folds) = {total:,} models, "
            f"{total - new:,} stored and {new:,} to fit."
        )
        failures = _compute(study, sets, pending, keys, store, verbose) if pending else []
        results = collect(study, sets, keys, store, notes)
        files, text = output.result_files(results), ""
        try:
            if failures:
                raise PrunelabError(_failure_text(study, failures))
            pages, text = _pages(study, sets, results)
            files |= pages
        except PrunelabError:
            output.publish(study.out, store, files, results, say)  # the scores, without a report
            raise
        output.publish(study.out, store, files, results, say)
    places = {"Scores": "scores.csv", "Report": "report.html"}
    lines = [f"{what}: {study.out / name}" for what, name in places.items() if name in files]
    if study.report.enabled:
        lines.append(f"Figures and tables: {study.out / 'figures'}, {study.out / 'tables'}")
    return results, "\n".join([text, *lines]).strip()


def _tables(
    study: Study, frames: dict[str, Any] | None, say: output.Say
) -> list[tuple[Source, Table]]:
    if frames is not None:
        target, read = study.general.target, study.read
        tables = [(Source(None), from_frame(n, frame, target, read)) for n, frame in frames.items()]
    elif study.general.data is None and (study.general.target or study.read != type(study.read)()):
        raise PrunelabError("target and read.* describe your own file: add data=PATH.")
    else:
        tables = [(source, table) for source in study.sources for table in source.reader.tables()]
    for source, table in tables:
        if source.reader is None or isinstance(source.reader, Files):
            say(summary(table))
    return tables


def _compute(
    study: Study,
    sets: list[inputs.Input],
    pending: list[Task],
    keys: list[list[str]],
    store: Store,
    verbose: bool,
) -> list[tuple[str, Fit]]:
    """Store each task's fits as they arrive. Returns the failed ones, with their set's name."""
    general, data = study.general, [each.data for each in sets]
    if general.cluster:
        outcomes = run_on_cluster(pending, data, general.cluster, general.cluster_wait)
    else:
        outcomes = run_locally(pending, data, general.n_jobs)
    bar = tqdm(
        total=sum(task.work for task in pending),
        bar_format="{percentage:3.0f}%|{bar:30}| {elapsed} gone, {remaining} left",
        mininterval=0.2 if sys.stderr.isatty() else 10,
        smoothing=0.05,
        disable=not verbose,
    )
    kinds = {type(part) for method in study.methods for part in method.parts.values()}
    failures = []
    with by_value(kinds), bar, closing(outcomes):
        for number, work, fits in outcomes:
            store.add(keys[number], fits)
            failures += [(sets[number].name, fit) for fit in fits if fit.error]
            bar.update(work)
    return failures


def _failure_text(study: Study, failures: list[tuple[str, Fit]]) -> str:
    groups: dict[tuple[str, int], list[Fit]] = {}
    for name, fit in sorted(failures, key=lambda failure: (failure[0], *failure[1][:3])):
        groups.setdefault((name, fit.method), []).append(fit)
    lines = [
        f"  {study.methods[method].name} on {name}, repeat {first.repeat}, fold {first.fold}"
        + (f" and {len(others)} more" if others else "")
        + f": {first.error}"
        for (name, method), (first, *others) in groups.items()
    ]
    return "\n".join(
        [
            f"{len(failures):,} of the fits failed, so no statistics were made.",
            *lines[:10],
            *(
                [f"  and {len(lines) - 10} more pairs of method and data set."]
                if lines[10:]
                else []
            ),
            "The other fits are kept, and the same command tries the failed ones again.",
        ]
    )


def _pages(
    study: Study, sets: list[inputs.Input], results: Results
) -> tuple[dict[str, bytes], str]:
    """The report's files, and its summary."""
    files: dict[str, bytes] = {}
    text = ""
    if study.report.enabled:
        from prunelab.reporting.report import build_report

        report = build_report(results, study.report)
        files, text = dict(report.files), report.summary
    if study.explain.enabled:
        from prunelab.explain.page import explain

        files |= explain(study, sets)
    return files, text
