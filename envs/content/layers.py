"""Laying folders and tables of changes over a game's rows, with every mistake found and not only the first."""

import copy
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from meeplegym.envs.content.rows import checked_row, plain
from meeplegym.envs.content.tables import REMOVE, Document, Folder, Table, Written, files_in, table_named
from meeplegym.envs.io.errors import (
    BadInput,
    find_name,
    fold,
    key_mistakes,
    match_name,
    nearest_name,
    quoted,
    snake_case,
    together,
    unknown_name,
)
from meeplegym.envs.io.files import user_path

MOST_MISTAKES, MOST_KEY_LENGTH, MOST_ROWS = 100, 64, 2000
GUIDE_FILE = "GUIDE.md"
_YES, _NO = ("true", "yes", "y", "x", "1"), ("false", "no", "n", "0", "none")
ByTable = Mapping[str, Mapping[str, Any]]  # and then by key


class Mistake(NamedTuple):
    """What a game's `check` finds. The key, or the column, is None if the mistake is not in any one."""

    table: Table[Any]
    key: str | None
    column: str | None
    message: object


def step_into(value: Any, step: str) -> Any:
    if isinstance(value, Mapping):
        return find_name(step, map(str, value)) or step
    if not isinstance(value, list) or not step.isdecimal() or int(step) >= len(value):
        raise BadInput(f"{quoted(value)} has no part {step!r}")
    return int(step)


def cell_at(path: str, tables: Sequence[Table[Any]], cells: ByTable) -> tuple[Table[Any], str, str, list[str]]:
    """The table, the key, the column and the steps within it. A key may have dots of its own."""
    name, *steps = path.split(".")
    table = table_named(name, tables)
    keys, length = cells[table.name], 0
    if not isinstance(table, Document):
        length = next((count for count in range(1, len(steps)) if find_name(".".join(steps[:count]), keys)), 1)
    if len(steps) <= length:
        raise BadInput(f"{path!r} is no cell: name a table, a row and a column, with dots between them")
    key = match_name(".".join(steps[:length]), keys, f"row of {table.file}") if length else ""
    column = match_name(steps[length], [*table.row.model_fields, REMOVE], f"column of {table.file}")
    return table, key, column, steps[length + 1 :]


def _in_order(key: str) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", key)]


class Layers:
    """The rows as they stand while changes are laid over a pack's. `folder` holds the game's built-in files."""

    def __init__(self, folder: Path, tables: Sequence[Table[Any]], cells: ByTable, rows: ByTable) -> None:
        self._folder, self._tables, self._base_cells, self._base_rows = folder, tables, cells, rows
        self.cells = {table.name: dict(cells.get(table.name, {})) for table in tables}
        self._keys = {name: {fold(key): key for key in keys} for name, keys in self.cells.items()}
        self._places: dict[tuple[str, str], str] = {}  # of each row that was touched
        self._dropped: set[str] = set()  # new rows with mistakes, which cannot be referred to
        self.mistakes: list[str] = []

    @contextmanager
    def _noting(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.mistakes.append(f"{place}: {error}" if place else str(error))

    def add(self, layer: Any) -> None:
        if isinstance(layer, Mapping):
            for name, given in layer.items():
                with self._noting():
                    self._add_given(str(name), given)
        elif isinstance(layer, str | os.PathLike):
            shipped = self._folder / "packs" / snake_case(os.fspath(layer))
            is_name = isinstance(layer, str) and layer.isidentifier() and not os.path.exists(layer)
            self._add_folder(shipped if is_name and shipped.is_dir() else user_path(layer))
        elif layer is not None:
            raise BadInput(f"content is a folder's path or a table of changes, not {quoted(layer)}")

    def _of_a_sibling(self, name: str) -> bool:
        """Games that share a rule set can share a pack, and each takes the tables that it has."""
        theirs = (path.stem for path in self._folder.iterdir())
        return not find_name(name, self.cells) and find_name(name, theirs) is not None

    def _add_folder(self, folder: Path) -> None:
        if folder.is_file():
            raise BadInput(f"{folder} is a file: content is the folder that holds it")
        if not folder.is_dir():
            raise BadInput(f"there is no folder {folder}. `meeplegym content GAME --out FOLDER` writes one")
        paths, wanted = files_in(folder), {table.file: table for table in self._tables}
        read: set[str] = set()
        for path in paths:
            if file := find_name(path.name, wanted):
                if file in read:
                    self.mistakes.append(f"{folder} has {file} twice, under names that are spelled differently")
                read.add(file)
                self.add_file(wanted[file], path)
        for path in (one for one in paths if not find_name(one.name, wanted) and not self._of_a_sibling(one.stem)):
            # A workbook beside its CSV file, or notes, are no mistake. A misspelt table would be lost in silence.
            meant = nearest_name(path.name.partition(".")[0], self.cells, 0.75)
            if path.suffix.lower() in (".csv", ".toml"):
                self.mistakes.append(f"{folder}: {unknown_name(path.name, wanted, 'file')}")
            elif meant and (file := table_named(meant, self._tables).file) not in read:
                self.mistakes.append(f"{path} is not read: save it as {file}")
        ours = read or (folder / GUIDE_FILE).exists() or any(self._of_a_sibling(path.stem) for path in paths)
        if not ours and not self.mistakes:
            raise BadInput(f"{folder} holds none of the game's files: {', '.join(wanted)}")

    def add_file(self, table: Table[Any], path: Path) -> None:
        with self._noting():
            self._add_rows(table, table.read(path, self.mistakes))

    def _add_given(self, name: str, given: Any) -> None:
        if "." in name and not re.fullmatch(r"(?i)[^.]+\.(csv|toml)", name):
            table, key, column, inner = cell_at(name, self._tables, self.cells)
            value = {column: copy.deepcopy(self.cells[table.name][key].get(column))}
            with self._noting(f"content.{name}"):
                holder: Any = value
                step: Any = column
                for following in inner:
                    holder[step] = holder[step] or {}
                    holder, step = holder[step], step_into(holder[step], following)
                    if isinstance(holder, dict):
                        holder.setdefault(step, None)
                holder[step] = given
                self._add_row(table, Written(f"content.{table.name}.{key}".rstrip("."), key, value))
        elif not self._of_a_sibling(name):
            table = table_named(name, self._tables)
            if not isinstance(given, Mapping):
                raise BadInput(f"content.{table.name} must be a table, not {quoted(given)}")
            rows = {"": given} if isinstance(table, Document) else given
            places = {key: f"content.{table.name}.{key}".rstrip(".") for key in rows}
            self._add_rows(table, (Written(places[key], str(key), cells) for key, cells in rows.items()))

    def _add_rows(self, table: Table[Any], rows: Iterable[Written]) -> None:
        seen: dict[str, str] = {}
        for count, written in enumerate(rows, 1):
            if count > MOST_ROWS:
                raise BadInput(f"{table.file} has more than {MOST_ROWS:,} rows, and the limit is {table.most:,}")
            with self._noting(written.place):
                if written.key.strip("/") and seen.setdefault(fold(written.key), written.place) != written.place:
                    raise BadInput(f"{written.key!r} is given twice, first in {seen[fold(written.key)]}")
                self._add_row(table, written)

    def _add_row(self, table: Table[Any], written: Written) -> None:
        if not isinstance(written.cells, Mapping):
            raise BadInput(f"a row is a table of columns, not {quoted(written.cells)}")
        columns, rows, keys = [*table.row.model_fields, REMOVE], self.cells[table.name], self._keys[table.name]
        self.mistakes += (f"{written.place}: {one}" for one in key_mistakes(written.cells, columns, "column"))
        cells = {name: one for given, one in written.cells.items() if (name := find_name(given, columns))}
        key, removal = keys.get(fold(written.key), written.key), str(cells.pop(REMOVE, None)).lower()
        if removal not in _YES + _NO:
            raise BadInput(f"column 'remove' takes yes, or nothing, not {quoted(removal)}")
        if removal in _YES:
            if isinstance(table, Document):
                raise BadInput(f"{table.file} cannot be removed")
            if fold(key) not in keys:
                raise unknown_name(key, rows, "row to remove")
            rows.pop(key, None)
            return
        if key not in rows and not isinstance(table, Document):
            _check_key(table, key)
        keys[fold(key)], self._places[table.name, key] = key, written.place
        # A row keeps the spelling of its key, since other rows and stored positions refer to it.
        before = rows.get(key, {})
        recased = {name: one for name, one in before.items() if _same_letters(one, cells.get(name))}
        rows[key] = before | cells | recased | table.key_cells(key)

    def rows(self) -> dict[str, dict[str, Any]]:
        """Validated. One with mistakes is as it was in the base, so that the checks across rows can still run."""
        return {table.name: dict(self._rows_of(table)) for table in self._tables}

    def _rows_of(self, table: Table[Any]) -> Iterator[tuple[str, Any]]:
        cells, before = self.cells[table.name], self._base_rows.get(table.name, {})
        added = [key for key in cells if key not in before]
        for key in [*filter(cells.__contains__, before), *(sorted(added, key=_in_order) if self._base_rows else added)]:
            place = self._places.get((table.name, key))
            row, problems = checked_row(table.row, cells[key]) if place else (before[key], [])
            missing = [column for column, _ in problems if column in table.row.model_fields.keys() - cells[key].keys()]
            if missing and key not in before and before:
                meant = f" To change a row, did you mean {near!r}?" if (near := nearest_name(key, before, 0.6)) else ""
                self.mistakes.append(f"{place}: {key!r} is a new row, so it needs {', '.join(missing)}.{meant}")
                problems = [one for one in problems if one[0] not in missing]
            self.mistakes += (f"{place}{f', column {name!r}' * bool(name)}: {reason}" for name, reason in problems)
            if row is None:
                if key not in before:
                    self._dropped.add(fold(key))
                    continue
                row, cells[key] = before[key], self._base_cells[table.name][key]
            yield key, row

    def changes(self, rows: ByTable) -> dict[str, Any]:
        """How the validated rows differ from the base's."""
        changes = {}
        for table in self._tables:
            before, changed = self._base_rows[table.name], {}
            for key, row in rows[table.name].items():
                if row is before.get(key):
                    continue
                cells = self.cells[table.name][key]
                if key not in before:
                    stated = [name for name in cells if cells[name] is not None and name not in table.key_cells(key)]
                else:
                    stated = [name for name in cells if getattr(row, name) != getattr(before[key], name)]
                if stated or key not in before:
                    ordered = (name for name in table.row.model_fields if name in stated)
                    changed[key] = {name: plain(cells[name], row, name) for name in ordered}
            changed |= {key: {REMOVE: True} for key in before if key not in rows[table.name]}
            if changed:
                changes[table.name] = changed[""] if isinstance(table, Document) else changed
        return changes

    def vet(self, rows: ByTable, check: Callable[[], Iterable[Mistake]]) -> None:
        """Raises all the mistakes together: those in single rows, then those across rows."""
        crowded = [table for table in self._tables if len(rows[table.name]) > table.most]
        for table in crowded:
            count = len(rows[table.name])
            self.mistakes.append(
                f"{table.file} would have {count:,} rows with the built-in ones, and the limit is {table.most:,}: "
                f"take out {count - table.most:,}, yours or built-in, by giving each `remove`"
            )
        whole = all(rows[table.name] for table in self._tables if isinstance(table, Document))
        if whole and not crowded:
            for table, key, column, message in check():
                if not any(name in fold(str(message)) for name in self._dropped):
                    place = self._places.get((table.name, key or ""), table.file + f", {key!r}" * bool(key))
                    self.mistakes.append(f"{place}{f', column {column!r}' * bool(column)}: {message}")
        if self.mistakes:
            raise together(list(dict.fromkeys(self.mistakes)), MOST_MISTAKES)


def _same_letters(first: object, second: object) -> bool:
    """A cell that differs only in letter case is no change."""
    return isinstance(first, str) and isinstance(second, str) and first.casefold() == second.casefold()


def _check_key(table: Table[Any], key: str) -> None:
    if not fold(key).strip("/"):
        raise BadInput(f"it needs its {' and '.join(table.key_cells(key)) or 'name'}")
    if len(key) > MOST_KEY_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in key):
        raise BadInput(f"a row's name is one line of at most {MOST_KEY_LENGTH} characters, not {quoted(key)}")
    if isinstance(table, Folder) and not re.fullmatch(r"[^\W_][\w -]*", key):
        raise BadInput(f"{key!r} names a file, so it may hold only letters, digits, spaces, - and _")
