"""The plain data that agents see."""

from typing import Any


class _Key:
    """Reads one key as an attribute."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, data: Any, owner: type) -> Any:
        try:
            return data[self._name]
        except (KeyError, TypeError):  # the latter when the class itself is asked
            raise AttributeError(self._name) from None


class Data(dict[str, Any]):
    """A dict whose keys also read as attributes: `unit.hp` or `unit["hp"]`."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name!r} here, only: {', '.join(self)}")
        setattr(Data, name, _Key(name))  # Python gets here by a failed look-up, which costs four times as much
        return self[name]


class Action:
    """A legal move: its `id`, its `kind`, a `name` that is unique in the position, and its arguments as attributes."""

    def __init__(self, id: int, kind: str, name: str, /, **arguments: Any) -> None:
        self.id, self.kind, self.name = id, kind, name
        self.arguments = Data(arguments)

    def __getattr__(self, name: str) -> Any:
        arguments = self.__dict__.get("arguments", {})
        if name not in arguments:
            raise AttributeError(f"this action has no {name!r}; its arguments are: {', '.join(arguments) or 'none'}")
        return arguments[name]

    def __index__(self) -> int:
        return self.id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.id, self.name))

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Action({self.id}, {self.name!r})"
