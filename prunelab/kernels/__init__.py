"""The compiled loops. Each module is compiled, or read from the cache, when it is first used."""

from importlib import import_module
from time import perf_counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prunelab.kernels import (  # noqa: F401
        best_first,
        c45_rules,
        coverage,
        growth,
        layout,
        mdlp,
        metrics,
        raising,
        ranking,
        routing,
        rule_post,
        sweeps,
    )

_loading_seconds = 0.0


def clock() -> float:
    """Seconds on a clock that stands still while kernels are compiled or loaded."""
    return perf_counter() - _loading_seconds


def __getattr__(name: str) -> Any:
    global _loading_seconds
    if name.startswith("_"):
        raise AttributeError(name)
    start, before = perf_counter(), _loading_seconds
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        raise AttributeError(f"cannot load the kernels '{name}': {error}") from error
    finally:
        _loading_seconds = before + perf_counter() - start
