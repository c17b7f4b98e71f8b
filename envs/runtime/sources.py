"""Users' own Python files: importing them as they are now, and finding all that one of them uses."""

import ast
import importlib
import importlib.util
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.io.files import user_path


@dataclass(frozen=True)
class Source:
    path: str
    text: bytes


Sources = dict[str, Source]  # by module
_imported: dict[str, Sources] = {}  # what each module that a user named was made from
_pinned: Sources = {}


@cache
def _library_folders() -> tuple[str, ...]:
    paths = sysconfig.get_paths()
    return (paths["stdlib"], paths["platstdlib"], *site.getsitepackages(), site.getusersitepackages())


def _own_file(module: str) -> str | None:
    """None for a module that is installed, or that is no Python file. Nothing is imported to find out."""
    if module.partition(".")[0] in ("meeplegym", "__main__", *sys.stdlib_module_names):
        return None
    if module in sys.modules:
        path = getattr(sys.modules[module], "__file__", None)
    else:
        folders: Sequence[str] | None = sys.path
        for word in module.split("."):
            spec = PathFinder.find_spec(word, list(folders)) if folders else None
            folders = spec.submodule_search_locations if spec else None
        path = spec.origin if spec else None
    own = path and path.endswith(".py") and not path.startswith(_library_folders()) and "site-packages" not in path
    return path if own and Path(str(path)).is_file() else None


@lru_cache(256)
def _imports(text: bytes, package: str) -> set[str]:
    """Every name that may be a module which this text imports, inside a function too."""
    names = set()
    try:
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                names |= {base, *(f"{base}.{alias.name}" for alias in node.names)}
    except (SyntaxError, ImportError):
        pass  # importing it says what is wrong
    return names


def _with_parents(module: str) -> Iterator[str]:
    while module:
        yield module
        module = module.rpartition(".")[0]


def sources_of(module: str) -> Sources:
    """The module's file, and those of the user's other modules that it imports. Empty for an installed one."""
    found: Sources = {}
    waiting, seen = [*_with_parents(module)], set()
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        if name in _pinned:
            found[name] = _pinned[name]
        elif path := _own_file(name):
            found[name] = Source(path, Path(path).read_bytes())
        else:
            continue
        package = name if Path(found[name].path).name == "__init__.py" else name.rpartition(".")[0]
        waiting += [one for other in _imports(found[name].text, package) for one in _with_parents(other)]
    return found


class _PinnedLoader(SourceFileLoader):
    """Never uses cached bytecode, which misses an edit that keeps a file's size and its second."""

    def get_code(self, fullname: str) -> CodeType:
        text = _pinned[fullname].text if fullname in _pinned else self.get_data(self.path)
        return compile(text, self.path, "exec", dont_inherit=True)


def _spec(module: str, path: str) -> ModuleSpec | None:
    return importlib.util.spec_from_file_location(module, path, loader=_PinnedLoader(module, path))


class _PinnedFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name in _pinned:
            return _spec(name, _pinned[name].path)
        is_parent = any(other.startswith(f"{name}.") for other in _pinned)
        return ModuleSpec(name, None, is_package=True) if is_parent and not PathFinder.find_spec(name, path) else None


def pin(sources: Sources) -> None:
    """In a worker: import these modules from this text, whatever files the machine has."""
    for name in {*sources, *_pinned}:
        sys.modules.pop(name, None)
    _pinned.clear()
    _pinned.update(sources)
    if _PinnedFinder not in sys.meta_path:
        sys.meta_path.insert(0, _PinnedFinder)


def _forget_if_edited(module: str) -> None:
    if module in _imported and sources_of(module) != _imported[module]:
        for name, source in _imported.pop(module).items():
            sys.modules.pop(name, None)
            Path(importlib.util.cache_from_source(source.path)).unlink(missing_ok=True)
    importlib.invalidate_caches()


def _origin(name: str) -> str | None:
    """The file that importing this name would give; empty for a module without one."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None) or ""
    spec = importlib.util.find_spec(name)
    return None if spec is None else spec.origin or ""


def _import_file(path: Path) -> ModuleType:
    """Import a file under its own name, with its folder on the path, so that it finds its neighbours."""
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    path = path.resolve()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    name = path.stem.replace(".", "_")
    while (origin := _origin(name)) is not None and Path(origin).resolve() != path:
        name += "_"  # another module has this name
    _forget_if_edited(name)
    if name not in sys.modules:
        spec = _spec(name, str(path))
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def import_place(place: str) -> ModuleType:
    """The module that `package.module` or `file.py` names, as its files are now. This runs the user's code."""
    if place.endswith(".py"):
        module = _import_file(user_path(place))
    else:
        if not all(word.isidentifier() for word in place.split(".")):
            raise BadInput(f"{place!r} is neither a package.module nor a file.py")
        if "" not in sys.path:
            sys.path.append("")  # a console script, unlike `python -m`, starts without the current folder
        _forget_if_edited(place)
        try:
            module = importlib.import_module(place)
        except ModuleNotFoundError as error:
            if not f"{place}.".startswith(f"{error.name}."):
                raise
            raise BadInput(f"there is no Python module {place!r}") from None
    if module.__name__ not in _imported:
        _imported[module.__name__] = sources_of(module.__name__)
    return module


def member_name(module: ModuleType, name: str) -> str:
    if hasattr(module, name):
        return name
    return match_name(name, [key for key in vars(module) if not key.startswith("_")], f"name in {module.__name__}:")


def import_object(spec: str) -> Any:
    """The object that `package.module:name` or `file.py:name` names."""
    place, _, name = spec.rpartition(":")
    module = import_place(place)
    return getattr(module, member_name(module, name))
