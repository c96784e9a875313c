"""How a score moves along one factor, for each level of another: sweeps and interactions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from prunelab.reporting import statistics
from prunelab.reporting.comparison import report_options
from prunelab.reporting.estimates import Estimator
from prunelab.reporting.grid import Grid, Level, as_texts
from prunelab.reporting.measures import MEASURES, Measure
from prunelab.reporting.names import COMPONENTS, factor_name, option_name
from prunelab.reporting.options import ReportOptions
from prunelab.results import Results

MOST_PANELS = 4


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    title: str  # of the factor along the axis
    columns: tuple[str, ...]  # that factor's score columns, then the one that the lines stand for
    ticks: dict[str, str]  # value to label, in order
    lines: dict[str, Level]
    panels: dict[str, int]  # title to the number of independent sets in it
    measures: tuple[Measure, ...]
    # panel, measure, line, x, mean, low, high, bayes_accuracy.
    # A line to which the factor does not apply has one point, with an empty x.
    points: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Interaction:
    profile: Profile
    contrasts: pd.DataFrame  # how much a - b changes from x_from to x_to


class _Cell(NamedTuple):
    line: Level
    x: str
    methods: list[int]
    sets: list[int] | None = None  # only these variants


def sweeps(results: Results) -> dict[str, Profile]:
    """A profile for each swept number, by the name of its figure."""
    return {sweep.name: sweep for sweep in sweeps_in(Grid(results), report_options(results))}


def interactions(results: Results) -> dict[str, Interaction]:
    """An interaction for each two crossed factors, by the name of its figure."""
    found = interactions_in(Grid(results), report_options(results))
    return {interaction.profile.name: interaction for interaction in found}


def sweeps_in(grid: Grid, options: ReportOptions) -> list[Profile]:
    # Two discretizers' `bins` share an axis.
    axes: dict[tuple[str, str], list[str]] = {}
    for column in grid.factors:
        if "." in column and _is_numeric([level.name for level in grid.levels(column)]):
            axes.setdefault((column.partition(".")[0], column.rpartition(".")[2]), []).append(
                column
            )
    found = [_option_sweep(grid, columns, options) for columns in axes.values()]
    for family, sets in grid.families.items():
        for column in grid.about(grid.sets[sets[0]])["options"]:
            values = as_texts([grid.about(grid.sets[s])["options"][column] for s in sets])
            variants = {s: value or "none" for s, value in zip(sets, values, strict=True)}
            if len(set(values)) > 1:
                found.append(_generator_sweep(grid, family, column, variants, options))
    return found


def interactions_in(grid: Grid, options: ReportOptions) -> list[Interaction]:
    found = []
    for pair in combinations(grid.factors, 2):
        # Components have colours of their own, so they are the lines; the pruner above all.
        along, across = sorted(pair, key=lambda column: (column in COMPONENTS, column == "pruner"))
        steps = {level.name: level for level in grid.levels(along)}
        cells = [
            _Cell(line, x, shared)
            for line, x in product(grid.levels(across), _in_order(list(steps)))
            if (shared := sorted(set(line.methods) & set(steps[x].methods)))
        ]
        ticks = {cell.x: steps[cell.x].label if along in COMPONENTS else cell.x for cell in cells}
        if len(ticks) > 1 and len({cell.line for cell in cells}) > 1:
            name, panels = f"interaction_{across}_{along}", _pooled(grid)
            profile = _profile(
                grid, name, factor_name(along), (along, across), ticks, cells, panels, options
            )
            found.append(Interaction(profile, _contrasts(grid, cells, options)))
    return found


def as_number(text: str) -> float | None:
    try:
        return float(text) if np.isfinite(float(text)) else None
    except ValueError:
        return None


def _is_numeric(values: list[str]) -> bool:
    return all(as_number(value) is not None for value in values if value != "none")


def _in_order(values: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(values))
    if not _is_numeric(distinct):
        return distinct
    return sorted(distinct, key=lambda value: np.inf if value == "none" else float(value))


def _lines_for(grid: Grid, columns: Sequence[str]) -> str:
    """The factor whose levels are the lines of a sweep."""
    kind = columns[0].partition(".")[0]
    others = [column for column in grid.factors if column not in columns]
    preferred = [column for column in (kind, "pruner") if column in others]
    return [*preferred, *others, kind if kind in COMPONENTS else "pruner"][0]


def _option_sweep(grid: Grid, columns: list[str], options: ReportOptions) -> Profile:
    value = {m: level.name for c in columns for level in grid.levels(c) for m in level.methods}
    across = _lines_for(grid, columns)
    cells = [
        _Cell(line, x, methods)
        for line in grid.levels(across)
        for x in [*_in_order(list(value.values())), ""]
        if (methods := [m for m in line.methods if value.get(m, "") == x])
    ]
    panels = {family: [family] for family in grid.families}
    if len(panels) > MOST_PANELS:
        known = [f for f, sets in grid.families.items() if not np.isnan(_limit(grid, sets))]
        panels = _pooled(grid) | {family: [family] for family in known[: MOST_PANELS - 1]}
    ticks = {x: x for x in _in_order(list(value.values()))}
    name = f"sweep_{columns[0].partition('.')[0]}_{columns[0].rpartition('.')[2]}"
    title = option_name(columns[0])
    return _profile(grid, name, title, (*columns, across), ticks, cells, panels, options)


def _generator_sweep(
    grid: Grid, family: str, column: str, variants: dict[int, str], options: ReportOptions
) -> Profile:
    across = _lines_for(grid, [column])
    ticks = {x: x for x in _in_order(list(variants.values()))}
    cells = [
        _Cell(line, x, list(line.methods), [s for s, value in variants.items() if value == x])
        for line, x in product(grid.levels(across), ticks)
    ]
    name, title = f"sweep_{family}_{column.rpartition('.')[2]}", option_name(column)
    panels = {family: [family]}
    return _profile(grid, name, title, (column, across), ticks, cells, panels, options)


def _pooled(grid: Grid) -> dict[str, list[str]]:
    families = list(grid.families)
    return {families[0] if len(families) == 1 else f"Mean of {len(families)} data sets": families}


def _limit(grid: Grid, sets: list[int]) -> float:
    """The mean Bayes accuracy, or NaN unless every set has one."""
    limits = [grid.about(grid.sets[s])["bayes_accuracy"] for s in sets]
    return float(np.mean(np.array(limits, dtype=float)))


def _profile(
    grid: Grid,
    name: str,
    title: str,
    columns: tuple[str, ...],
    ticks: dict[str, str],
    cells: list[_Cell],
    panels: dict[str, list[str]],
    options: ReportOptions,
) -> Profile:
    measures = (MEASURES[options.metric], MEASURES[options.beside])
    frames = []
    for (panel, families), measure in product(panels.items(), measures):
        by_set = grid.means(measure.column, [cell.methods for cell in cells])
        chosen = [[cell.sets or grid.families[family] for family in families] for cell in cells]
        values = [[by_set[i, sets].mean(axis=0) for sets in own] for i, own in enumerate(chosen)]
        keys = {"panel": panel, "measure": measure.column}
        frame = pd.DataFrame([keys | {"line": cell.line.name, "x": cell.x} for cell in cells])
        estimator = Estimator(measure, grid.test_to_train, options.alpha)
        frame = frame.join(estimator.means(np.array(values)))
        limits = [np.mean([_limit(grid, sets) for sets in own]) for own in chosen]
        frames.append(
            frame.assign(bayes_accuracy=limits if measure.column == "accuracy" else np.nan)
        )
    lines = {cell.line.name: cell.line for cell in cells}
    sizes = {panel: len(families) for panel, families in panels.items()}
    points = pd.concat(frames, ignore_index=True)
    return Profile(name, title, columns, ticks, lines, sizes, measures, points)


def _contrasts(grid: Grid, cells: list[_Cell], options: ReportOptions) -> pd.DataFrame:
    """Differences of differences, each from the first line and the first value."""
    estimator = Estimator(MEASURES[options.metric], grid.test_to_train, options.alpha)
    values = grid.by_family(grid.means(options.metric, [cell.methods for cell in cells]))
    at = {(cell.line.name, cell.x): value for cell, value in zip(cells, values, strict=True)}
    b, start = next(iter(at))
    frame = pd.DataFrame(
        {"a": a, "b": b, "x_from": start, "x_to": x}
        | estimator.difference((at[a, x] - at[b, x]) - (at[a, start] - at[b, start]))
        for a, x in at
        if a != b and x != start
    ).drop(columns="direction")
    frame["p_holm"] = statistics.holm(frame["p"])
    return frame.assign(significant=frame["p_holm"] < options.alpha)
