"""The code behind a method: loading the user's, sending it to workers, and noticing edits."""

import ast
import hashlib
import importlib
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import cache_from_source, find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

import numpy as np

from prunelab.errors import PrunelabError

_PACKAGE = Path(__file__).parent.parent
_LEARNER = (
    "kernels/*.py", "tree/*.py", "pruners/*.py", "criteria.py", "discretizers.py",
    "data/dataset.py", "data/perturb.py", "data/resampling.py", "study/evaluate.py",
    "study/curves.py",
)  # fmt: skip
_LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]

_loaded: dict[str, tuple[Path, bytes]] = {}  # the user's modules, with the source that they ran
_search_path: list[str] = []


@cache
def learner_hash() -> str:
    """Of every file of prunelab's that a score depends on."""
    paths = sorted(path for pattern in _LEARNER for path in _PACKAGE.glob(pattern))
    sources = (path.read_text(encoding="utf-8").encode() for path in paths)
    return hashlib.sha256(b"".join(sources)).hexdigest()


def environment() -> dict[str, str]:
    """What must be equal on two machines for their scores to be. NumPy draws the folds."""
    return {"prunelab": learner_hash()[:16], "NumPy": np.__version__}


def source_hash(kind: type) -> str:
    """Of the user's files behind a class. One typed at a prompt has none, and never matches."""
    modules = _modules_behind(kind)
    if None in modules.values():
        return uuid4().hex
    sources = (path.read_bytes() for _, path in sorted(modules.items()) if path)
    return hashlib.sha256(b"\0".join(sources)).hexdigest()


def load_class(target: Any, folder: Path | None, where: str) -> type:
    """Import `module.Class`, looking in the user's folder first. Edited files are read again."""
    module, _, name = str(target).rpartition(".")
    own = not module.startswith("prunelab.")
    if own:
        _prepare(module, folder)
    try:
        kind = getattr(importlib.import_module(module), name)
    except Exception as error:
        raise PrunelabError(
            f"{where}: cannot load _target_ '{target}': {type(error).__name__}: {error}"
        ) from None
    if not isinstance(kind, type):
        raise PrunelabError(f"{where}: _target_ '{target}' is not a class.")
    for each, path in _modules_behind(kind).items() if own else ():
        if path and each != "__main__":
            _loaded[each] = path, path.read_bytes()
    return kind


@contextmanager
def by_value(kinds: set[type]) -> Iterator[None]:
    """Within this, cloudpickle sends the user's code itself, so workers need no copy of it."""
    import cloudpickle

    names = {
        name for kind in kinds for name, path in _modules_behind(kind).items() if _is_own(path)
    }
    modules = [sys.modules[name] for name in names if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _prepare(module: str, folder: Path | None) -> None:
    places = [] if folder is None else [folder, *filter(Path.is_dir, sorted(folder.iterdir()))]
    wanted = [str(place) for place in places if place == folder or _is_group(place)]
    moved = wanted != _search_path
    sys.path[:] = wanted + [entry for entry in sys.path if entry not in _search_path]
    _search_path[:] = wanted
    importlib.invalidate_caches()
    edited = any(not p.is_file() or p.read_bytes() != source for p, source in _loaded.values())
    if moved or edited:
        for name, (path, _) in _loaded.items():
            sys.modules.pop(name, None)
            _forget_bytecode(path)
        _loaded.clear()
    spec = PathFinder.find_spec(module.partition(".")[0], wanted)
    running = getattr(sys.modules.get(module), "__file__", None)
    if spec and spec.origin and "." not in module and running not in (None, spec.origin):
        raise PrunelabError(f"{spec.origin} has the name of a module in use. Rename the file.")
    for place in wanted if moved else ():
        for path in Path(place).glob("*.py"):
            _forget_bytecode(path)


def _is_group(place: Path) -> bool:
    return place.name in ("pruner", "discretizer", "criterion", "dataset")


def _forget_bytecode(path: Path) -> None:
    # Python trusts bytecode if the size and the second match, which a quick edit can satisfy.
    with suppress(OSError):
        Path(cache_from_source(str(path))).unlink()


def _is_own(path: Path | None) -> bool:
    return path is not None and not any(map(path.is_relative_to, [_PACKAGE, *_LIBRARIES]))


def _file(module: ModuleType | None) -> Path | None:
    file = getattr(module, "__file__", None)
    return Path(file) if file and Path(file).is_file() else None


def _modules_behind(kind: type) -> dict[str, Path | None]:
    """The modules of a class and its bases, and all that they import, without the libraries."""
    waiting = [base.__module__ for base in kind.__mro__]
    waiting = [
        n for n in waiting if n.partition(".")[0] not in {"prunelab", *sys.stdlib_module_names}
    ]
    packages = {name.partition(".")[0] for name in waiting}
    found: dict[str, Path | None] = {name: _file(sys.modules.get(name)) for name in waiting}
    while waiting:
        name = waiting.pop()
        for other in _imports(name, found[name]):
            top = other.partition(".")[0]
            wanted = other not in found and (top in packages or _is_own_package(top))
            if wanted and (path := _locate(other)):
                found[other] = path
                waiting.append(other)
    return found


def _is_own_package(top: str) -> bool:
    with suppress(ImportError, ValueError):
        if top not in sys.stdlib_module_names and (spec := find_spec(top)):
            places = spec.submodule_search_locations or [spec.origin]
            return any(place and _is_own(Path(place)) for place in places)
    return False


def _locate(name: str) -> Path | None:
    with suppress(ImportError, AttributeError, ValueError):
        if (spec := find_spec(name)) and spec.origin and spec.origin.endswith(".py"):
            return Path(spec.origin)
    return None


def _imports(name: str, path: Path | None) -> Iterator[str]:
    if path is None or path.suffix != ".py":
        return
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
