"""Sending a game that was defined in a notebook, or in `__main__`, to a process that cannot import it."""

import io
import pickle
import types
import typing
import uuid
from typing import Any
from weakref import WeakValueDictionary

from meeplegym.envs.compiler.records import Record
from meeplegym.envs.core.events import Events

_travelled: WeakValueDictionary[str, type] = WeakValueDictionary()


def is_importable(kind: type) -> bool:
    return kind.__module__ != "__main__" and "<locals>" not in kind.__qualname__


def _declared(name: str, base: type, keywords: dict[str, Any], members: dict[str, Any]) -> type:
    def fill(body: dict[str, Any]) -> None:
        for key, member in members.items():
            body[key] = member

    return types.new_class(name, (base,), keywords, fill)


def _declaration(kind: type) -> tuple[Any, ...] | None:
    """Records and events, which cloudpickle cannot take apart, are declared afresh."""
    named = {"__module__": kind.__module__, "__qualname__": kind.__qualname__}
    if issubclass(kind, Record):
        hints = typing.get_type_hints(kind, include_extras=True)
        return kind.__name__, Record, {}, named | {"__annotations__": {name: hints[name] for name in kind._shapes_}}
    if issubclass(kind, Events):
        after = type(kind.__earlier__[-1]) if kind.__earlier__ else None
        return kind.__name__, Events, {"after": after}, named | {member.name: member.declaration for member in kind}
    return None


def _by_value(kind: type) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, type) and not is_importable(value) and (declaration := _declaration(value)):
                return _declared, declaration
            return super().reducer_override(value)

    Pickler(buffer := io.BytesIO()).dump(kind)
    return buffer.getvalue()


def _arrived(token: str, pickled: bytes) -> type:
    return _travelled.get(token) or _travelled.setdefault(token, pickle.loads(pickled))


class Portable:
    """Unpickles as the class that it holds: the very same one, in a process that has it already."""

    def __init__(self, kind: type) -> None:
        self._kind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        token = next((token for token, kind in _travelled.items() if kind is self._kind), None) or uuid.uuid4().hex
        _travelled[token] = self._kind
        return _arrived, (token, _by_value(self._kind))


def portable(kind: type) -> type | Portable:
    """What to pickle in place of a game's class."""
    return kind if is_importable(kind) else Portable(kind)
