"""Digests of what really plays, so that a resumed run never blends two versions. docs/lab.md says what they cover."""

import ast
import hashlib
import inspect
import os
import sys
from collections.abc import Mapping
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from meeplegym.agents.specs import NamedAgent, resolve_agent
from meeplegym.envs.content.parameters import ContentRules
from meeplegym.envs.core.game import Rules
from meeplegym.envs.io.secrets import is_secret
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import PythonAgent
from meeplegym.envs.runtime.sources import Sources, sources_of

# Changing these, or the probe, would refuse to resume every stored run.
_PROBE_GAMES, _PROBE_DECISIONS = 32, 200
_GAMES_PACKAGE = "meeplegym.envs.games."
_EMPTY_CELL = CellType()
GAME_PARTS = {"revision": "its revision", "code": "its code", "data": "its data", "play": "its rules"}


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@lru_cache(256)
def _source_digest(text: bytes) -> str:
    """Comments and layout do not count."""
    try:
        return _digest(ast.unparse(ast.parse(text)))
    except SyntaxError:  # a module that is imported late, or never
        return _digest(text)


class Contents:
    """The code and the settings behind some objects.

    Code in a file counts with the whole file, and the user's files that it imports. A script or a notebook also holds
    the call that resumes, so there only the functions that are used count. Lists and dicts count only as constants
    and as options, because elsewhere they are caches and logs, which play itself changes.
    """

    def __init__(self, *roots: object) -> None:
        self.sources: Sources = {}
        self._modules: set[str] = set()
        self._seen: dict[int, object] = {}
        self._described = [self._describe(root, whole=True) for root in roots]

    @property
    def digest(self) -> str:
        return _digest(self._described, sorted(_source_digest(one.text) for one in self.sources.values()))

    def _in_a_file(self, module: str | None) -> bool:
        if not module or module == "__main__":
            return False
        if module not in self._modules:
            self._modules.add(module)
            self.sources |= sources_of(module)
        return module in sys.modules

    def _named(self, values: Mapping[Any, Any], whole: bool = False) -> object:
        public = {str(name): value for name, value in values.items()}
        return [
            (name, self._describe(value, whole or name.isupper()))
            for name, value in sorted(public.items())
            if not (isinstance(value, str) and is_secret(name, value))
        ]

    def _describe(self, value: Any, whole: bool = False) -> object:
        if value is None or isinstance(value, int | float | str | bytes | np.generic):
            return value
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, np.ndarray):
            return value.dtype == object or hashlib.sha256(value.tobytes()).hexdigest()
        if id(value) in self._seen:
            return None
        self._seen[id(value)] = value
        if isinstance(value, tuple) or (whole and isinstance(value, list)):
            return [self._describe(item, whole) for item in value]
        if isinstance(value, frozenset) or (whole and isinstance(value, set)):
            return sorted(repr(self._describe(item)) for item in value)
        if whole and isinstance(value, dict):
            return self._named(value, whole)
        if isinstance(value, partial):
            return self._describe((value.func, value.args, value.keywords), True)
        if isinstance(value, MethodType | staticmethod | classmethod):
            return self._describe((value.__func__, getattr(value, "__self__", None)))
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, self._describe(value.co_consts)
        if isinstance(value, ModuleType):
            return self._in_a_file(value.__name__)
        if isinstance(value, FunctionType):
            return self._function(value)
        return self._class(value) if isinstance(value, type) else self._instance(value)

    def _function(self, function: FunctionType) -> object:
        code, cells = function.__code__, zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        given = {name: cell.cell_contents for name, cell in cells if cell != _EMPTY_CELL}
        settings = self._named(given), self._describe((function.__defaults__, function.__kwdefaults__), True)
        if self._in_a_file(function.__module__):
            return function.__qualname__, function.__name__ == "<lambda>" and self._describe(code), settings
        used = {name: function.__globals__[name] for name in _names_in(code) if name in function.__globals__}
        return self._describe(code), self._named(used), settings

    def _class(self, kind: type) -> object:
        if self._in_a_file(kind.__module__):
            return kind.__qualname__
        members = {name: value for name, value in vars(kind).items() if callable(value) or not name.startswith("__")}
        return self._named(members), self._describe(kind.__bases__)

    def _instance(self, value: Any) -> object:
        kind = type(value)
        if inspect.isfunction(getattr(kind, "state_dict", None)) and hasattr(kind, "named_parameters"):  # torch's
            weights = {name: one.detach().cpu().float().numpy() for name, one in value.state_dict().items()}
            return self._describe(kind), self._named(weights)
        described, held = self._describe(kind), getattr(value, "__dict__", {})
        networks = {name: one for name, one in held.items() if hasattr(type(one), "named_parameters")}
        own = kind.__module__ == "__main__" or kind.__module__ in self.sources
        arguments = getattr(getattr(kind.__init__, "__code__", None), "co_varnames", ()) if own else ()
        options = {name: one for name, one in held.items() if name.lstrip("_") in arguments}
        return described, self._named(options | networks, whole=True)


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*inner)


def agent_contents(agent: PythonAgent) -> Contents:
    if isinstance(agent, NamedAgent):
        return Contents(agent.agent, sys.modules[agent.recipe.module], agent.recipe.options)
    return Contents(agent.agent)


def _data_digest(rules: Rules) -> str:
    """Of a game's rows as they read, and not as their files are laid out."""
    tables = rules.content.rows if isinstance(rules, ContentRules) else {}
    return _digest([[row.model_dump_json(exclude_defaults=True) for row in rows.values()] for rows in tables.values()])


def _probe(game: Model) -> str:
    """How some random games go. Unlike a digest of the package's code, it outlasts an upgrade that changes no rule."""
    random = resolve_agent("random", game)
    batch = Batch(game, _PROBE_GAMES, Options(max_steps=_PROBE_DECISIONS), [random], agent=random, threads=1)
    batch.prepare(slice(None), 0, np.arange(_PROBE_GAMES))
    batch.start()
    played = batch.slots["episode"]
    traces = (played["set_up_stream"], played["play_stream"], played["seats"]["decisions"], batch.outcomes)
    return _digest([one.tolist() for one in traces])


def game_fingerprint(game: Model) -> dict[str, str]:
    """A digest for each of `GAME_PARTS` that applies."""
    loaded = game.loaded
    if loaded.fingerprint is None:
        kind = type(loaded.game)
        if kind.__module__.startswith(_GAMES_PACKAGE):
            found = {"data": _data_digest(game.rules)}
        else:
            found = {"code": Contents(kind).digest, "data": _digest(bytes(loaded.game.tables))}
        # Interpreted rules are for debugging, and would take many seconds over the probe.
        loaded.fingerprint = found if loaded.interpret else found | {"play": _probe(game)}
    return loaded.fingerprint


def game_change(was: Mapping[str, str], now: Mapping[str, str]) -> str | None:
    """What differs between two fingerprints, among the parts that both have."""
    return next(
        (words for part, words in GAME_PARTS.items() if part in was and was[part] != now.get(part, was[part])), None
    )
