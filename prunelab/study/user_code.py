"""Load the user's classes as their files now stand, and send them to workers."""

import importlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

import cloudpickle

from prunelab.errors import PrunelabError, describe, unknown
from prunelab.study.imports import is_installed, source_files

_loaded: dict[str, tuple[Path, bytes]] = {}  # the user's modules, with the source that they ran
_search_path: list[str] = []


def load_class(target: Any, places: list[Path], where: str) -> type:
    """Import `module.Class`, looking in `places` first."""
    module_name, _, name = str(target).rpartition(".")
    if not module_name:
        raise PrunelabError(f"{where}: _target_ must be MODULE.CLASS, not '{target}'.")
    if module_name.partition(".")[0] not in ("prunelab", "__main__"):
        _search(places)
        _refuse_taken_name(module_name, places)
        _forget_outdated(source_files([module_name]))
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise PrunelabError(f"{where}: cannot load '{target}': {describe(error)}") from None
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name not in classes:
        raise PrunelabError(f"{where}: {unknown(f'class in {module_name}', name, classes)}")
    return classes[name]


@contextmanager
def by_value(kinds: Iterable[type]) -> Iterator[None]:
    """Within this, cloudpickle sends the user's code itself, so workers need no copy of it."""
    files = source_files(base.__module__ for kind in kinds for base in kind.__mro__)
    modules = [sys.modules[n] for n in files if n in sys.modules and not is_installed(files[n])]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _search(places: list[Path]) -> None:
    for entry in _search_path:
        with suppress(ValueError):
            sys.path.remove(entry)
    sys.path[:0] = _search_path[:] = [str(place) for place in places]
    importlib.invalidate_caches()


def _refuse_taken_name(name: str, places: list[Path]) -> None:
    running = getattr(sys.modules.get(name), "__file__", None)
    if name in sys.stdlib_module_names or (running and is_installed(Path(running))):
        for place in places:
            if (path := place / f"{name}.py").is_file():
                raise PrunelabError(f"{path} has the name of a library. Rename the file.")


def _forget_outdated(files: dict[str, Path]) -> None:
    """Have Python import again whatever may differ from these files."""
    now = {name: (path, path.read_bytes()) for name, path in files.items() if name != "__main__"}
    outdated = {name: file for name, file in now.items() if name not in _loaded}
    if any(_loaded.get(name, file) != file for name, file in now.items()):
        outdated = _loaded | now  # any of them may hold on to the edited one
        _loaded.clear()
    for name, (path, _) in outdated.items():
        sys.modules.pop(name, None)
        # Python trusts bytecode if the size and the second match, which a quick edit can satisfy.
        with suppress(OSError):
            Path(cache_from_source(str(path))).unlink()
    _loaded.update(now)
