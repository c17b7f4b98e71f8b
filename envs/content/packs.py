"""A game's data, as it is built in or with a user's changes laid over it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast, overload

from pydantic_core import to_jsonable_python

from meeplegym.envs.content.layers import ByTable, Layers, Mistake, cell_at, step_into
from meeplegym.envs.content.tables import Document, Table
from meeplegym.envs.io.errors import BadInput, ModelT, quoted

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


class Content:
    """A game's tables, and the folder of their built-in files. `check` yields the mistakes that span rows."""

    def __init__(
        self, folder: Path, tables: Sequence[Table[Any]], check: Callable[["Pack"], Iterable[Mistake]] | None = None
    ) -> None:
        self.folder, self.tables, self.check = Path(folder), tuple(tables), check
        self._built_in: Pack | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built_in": None}

    @property
    def built_in(self) -> "Pack":
        if self._built_in is None:
            layers = Layers(self.folder, self.tables, {}, {})
            for table in self.tables:
                layers.add_file(table, self.folder / table.file)
            pack = self._built_in = Pack(self, None, layers.cells, layers.rows(), {})  # which `check` may look at
            try:
                layers.vet(pack.rows, pack._mistakes)
            except BadInput:
                self._built_in = None
                raise
        return self._built_in


class Pack:
    """All of a game's rows. It never changes, and equal packs play alike, so what follows from one can be cached."""

    def __init__(
        self, content: Content, base: "Pack | None", cells: ByTable, rows: ByTable, changes: Mapping[str, Any]
    ) -> None:
        self.content, self.base, self.cells, self.rows = content, base, cells, rows
        self._changes = json.dumps(changes)
        self._identity: object = (base._identity, self._changes) if base else tuple(rows)
        self._hash = hash(self._identity)

    @overload
    def __getitem__(self, table: Document[ModelT]) -> ModelT: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, table: Table[ModelT]) -> Mapping[str, ModelT]: ...
    def __getitem__(self, table: Table[Any]) -> Any:
        """The rows by key: the built-in ones in their order, then a pack's in the order of their keys."""
        return self.rows[table.name][""] if isinstance(table, Document) else self.rows[table.name]

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Pack) and self.content.folder == other.content.folder
        return same and self._identity == cast(Pack, other)._identity

    def __hash__(self) -> int:
        return self._hash

    def __deepcopy__(self, memo: object) -> "Pack":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return (Pack.changed, (self.base, self.changes)) if self.base else (getattr, (self.content, "built_in"))

    def __repr__(self) -> str:
        return f"<content {quoted(self.changes)}>" if self.base else "<built-in content>"

    @property
    def changes(self) -> dict[str, Any]:
        """What differs from its base, as JSON values that `changed` takes."""
        return cast(dict[str, Any], json.loads(self._changes))

    def changed(self, *layers: Any) -> "Pack":
        """With each layer laid over it in turn: a folder, changes by table, key and column, or a list of those."""
        text = _as_json(layers[0]) if len(layers) == 1 else None
        return self._changed(layers) if text is None else self._changed_by_json(text)

    @cached_property
    def _changed_by_json(self) -> Callable[[str], "Pack"]:
        """Every position and replay states its pack, which takes far longer to check than the rest of the file."""
        return lru_cache(maxsize=8)(lambda text: self._changed([json.loads(text)]))

    def _changed(self, layers: Sequence[Any]) -> "Pack":
        laid = Layers(self.content.folder, self.content.tables, self.cells, self.rows)
        for layer in _flattened(layers):
            laid.add(layer)
        rows = laid.rows()
        cells = {name: {key: laid.cells[name][key] for key in kept} for name, kept in rows.items()}
        pack = Pack(self.content, self, cells, rows, changes) if (changes := laid.changes(rows)) else self
        if pack is not self or laid.mistakes:
            laid.vet(pack.rows, pack._mistakes)
        return pack

    def _mistakes(self) -> Iterable[Mistake]:
        return self.content.check(self) if self.content.check else ()

    def cell(self, path: str) -> Any:
        """The value at "table.key.column", or at a part of it such as "banks.crypt.reward.gold"."""
        table, key, column, inner = cell_at(path, self.content.tables, self.cells)
        value = to_jsonable_python(getattr(self.rows[table.name][key], column))
        for step in inner:
            value = value[step_into(value, step)]
        return value


def _flattened(layer: Any) -> list[Any]:
    if isinstance(layer, list | tuple):
        return [inner for one in layer for inner in _flattened(one)]
    return [layer.changes if isinstance(layer, Pack) else layer]


def _as_json(layer: Any) -> str | None:
    """None unless it is changes that JSON holds exactly."""
    with suppress(TypeError, ValueError, RecursionError):
        if isinstance(layer, dict) and json.loads(text := json.dumps(layer)) == layer:
            return text
    return None


def per_pack(function: FunctionT) -> FunctionT:
    """Caches what is derived from a pack, for the packs used most lately: a search for balance makes hundreds."""
    return cast(FunctionT, lru_cache(maxsize=64)(function))


def pack_of(tables: Any) -> Pack:
    """The pack behind a game's tables, or behind any record within them."""
    while tables._b_base_ is not None:
        tables = tables._b_base_
    return cast(Pack, vars(tables)["pack"])
