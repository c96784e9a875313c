"""Which source files a module depends on, found by reading them and not by running them."""

import ast
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path


def is_installed(path: Path) -> bool:
    in_packages = {"site-packages", "dist-packages"} & {*path.parts}
    return bool(in_packages) or path.is_relative_to(sysconfig.get_path("stdlib"))


def source_files(modules: Iterable[str]) -> dict[str, Path]:
    """These modules and all that they import, but for prunelab and other installed packages."""
    waiting = [name for name in modules if _top(name) not in sys.stdlib_module_names]
    packages, found = {*map(_top, waiting)}, {}
    while waiting:
        name = waiting.pop()
        if name in found or _top(name) in ("", "prunelab"):
            continue
        waiting.append(name.rpartition(".")[0])  # its package runs first
        if (path := _locate(name)) and (_top(name) in packages or not is_installed(path)):
            found[name] = path
            waiting += _imports(name, path)
    return dict(sorted(found.items()))


def _top(name: str) -> str:
    return name.partition(".")[0]


def _locate(name: str) -> Path | None:
    top, *rest = name.split(".")
    if top == "__main__":
        script = Path(getattr(sys.modules[top], "__file__", ""))
        return script if script.suffix == ".py" and script.is_file() else None
    # The search path comes first, because `find_spec` answers with what is loaded already.
    with suppress(ImportError, ValueError):
        if spec := PathFinder.find_spec(top) or find_spec(top):
            for base in spec.submodule_search_locations or [str(spec.origin).removesuffix(".py")]:
                for path in (Path(base, *rest, "__init__.py"), Path(f"{Path(base, *rest)}.py")):
                    if path.is_file():
                        return path
    return None


def _imports(name: str, path: Path) -> Iterator[str]:
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    with suppress(SyntaxError, ImportError):  # importing the file will report these
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)
