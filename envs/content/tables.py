"""The kinds of data file. Whatever its format, each is a table of rows, and each row has a key and some columns."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple

import tomli_w

from meeplegym.envs.io.errors import BadInput, ModelT, find_name, key_mistakes, match_name
from meeplegym.envs.io.files import check_version, read_rows, read_toml, spreadsheet_text

MOST_FILE_BYTES = 2**20
REMOVE = "remove"
_NOTES = re.compile(r"_.*|(note|comment|remark)s?", re.IGNORECASE)  # headings of a designer's own columns
Cells = dict[str, Any]
"""A row as it is written. None stands for the column's default."""


class Written(NamedTuple):
    place: str  # for messages
    key: str
    cells: Any


@dataclass(frozen=True, kw_only=True)
class Pieces:
    """Says that a table's rows are units, cards or the like, whose worth can be measured.

    One row dominates another if it is better in some of these columns, worse in none, and the same in all others.
    """

    costs: Sequence[str] = ()
    benefits: Sequence[str] = ()
    cosmetic: Sequence[str] = ()
    """Columns that make a piece no better and no worse, such as its title. A key of one column is among them."""
    together: Callable[[Any], str | None] | None = None
    """Rows to which it gives one name are one piece, as the two sides of a card are."""
    chosen: Callable[[Any], bool] | None = None
    """Whether a row is one that players choose among, and so can be dominated; by default all are."""


@dataclass(frozen=True, eq=False)
class Table(ABC, Generic[ModelT]):
    name: str
    """The file's, without its suffix."""
    row: type[ModelT]
    _: KW_ONLY
    about: str = ""
    """For the guide: what a row is, and how the rows must fit together."""
    most: int = 1000
    """How many rows the game has room for."""
    glossary: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For the guide: under each heading, the words that cells may hold, and what each means."""
    pieces: Pieces | None = None

    suffix: ClassVar[str] = ".toml"

    @property
    def file(self) -> str:
        return self.name + self.suffix

    @abstractmethod
    def read(self, path: Path, mistakes: list[str]) -> Iterator[Written]:
        """Raises BadInput if the whole file is unreadable, and notes what spoils only a part of it."""

    @abstractmethod
    def texts(self, rows: Mapping[str, Cells]) -> dict[str, str]:
        """Each file's text, by its path within a pack."""

    def key_cells(self, key: str) -> Cells:
        """The columns that a row's key stands for."""
        return {}


def _stated(cells: Mapping[str, Any]) -> Cells:
    return {name: _stated(one) if isinstance(one, Mapping) else one for name, one in cells.items() if one is not None}


@dataclass(frozen=True, eq=False)
class Sheet(Table[ModelT]):
    """A CSV file. A key of several columns is their cells with "/" between them."""

    key: Sequence[str] = field(kw_only=True)
    suffix: ClassVar[str] = ".csv"

    def read(self, path: Path, mistakes: list[str]) -> Iterator[Written]:
        columns = [*self.row.model_fields, REMOVE]
        header, rows = read_rows(path, columns, MOST_FILE_BYTES)
        if not any(find_name(cell, columns) for cell in header):
            raise BadInput(f"{path} has no header row. Its columns are {', '.join(columns)}")
        meant = [cell for cell in header if cell and (find_name(cell, columns) or not _NOTES.fullmatch(cell))]
        mistakes += (f"{path}: {one}" for one in key_mistakes(meant, columns, "column"))
        names = [find_name(cell, columns) for cell in header]
        if missing := [name for name in self.key if name not in names]:
            raise BadInput(f"{path} needs the column {missing[0]!r}, which says what row each is")
        for line, row in rows:
            place = f"{path}, row {line}"
            if any(cell for at, cell in enumerate(row) if at >= len(header) or not header[at]):
                mistakes.append(f"{place}: it has a cell with no heading above it")
            cells = {name: cell or None for name, cell in zip(names, row + [""] * len(names), strict=False) if name}
            yield Written(place, "/".join(re.sub(r"^(\d+)\.0+$", r"\1", cells[one] or "") for one in self.key), cells)

    def key_cells(self, key: str) -> Cells:
        parts = key.split("/", len(self.key) - 1)
        return {name: part or None for name, part in zip(self.key, parts, strict=False)}

    def texts(self, rows: Mapping[str, Cells]) -> dict[str, str]:
        writer = csv.DictWriter(text := io.StringIO(), [*self.row.model_fields, REMOVE], lineterminator="\n")
        writer.writeheader()
        for key, cells in rows.items():
            writer.writerow({name: _cell(one) for name, one in _stated(self.key_cells(key) | cells).items()})
        # Excel takes a file without the mark for Windows-1252.
        return {self.file: "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()}


def _cell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else spreadsheet_text(str(value))


class Entries(Table[ModelT]):
    """A TOML file with a table for each row."""

    def read(self, path: Path, mistakes: list[str]) -> Iterator[Written]:
        return (Written(f"{path}, [{key}]", key, cells) for key, cells in read_toml(path, MOST_FILE_BYTES).items())

    def texts(self, rows: Mapping[str, Cells]) -> dict[str, str]:
        return {self.file: tomli_w.dumps(_stated(rows))}


class Document(Table[ModelT]):
    """A TOML file that is one row, whose key is empty."""

    def read(self, path: Path, mistakes: list[str]) -> Iterator[Written]:
        yield Written(str(path), "", read_toml(path, MOST_FILE_BYTES))

    def texts(self, rows: Mapping[str, Cells]) -> dict[str, str]:
        return {self.file: tomli_w.dumps(_stated(rows[""]))}


@dataclass(frozen=True, eq=False)
class Folder(Table[ModelT]):
    """A TOML file for each row, named for its key. A file is its whole row, so what it leaves out has its default."""

    version: int = field(default=1, kw_only=True)
    """The newest of the files' format."""
    suffix: ClassVar[str] = ""

    def read(self, path: Path, mistakes: list[str]) -> Iterator[Written]:
        if not path.is_dir():
            raise BadInput(f"{path} must be a folder of TOML files")
        for file in files_in(path):
            try:
                if file.suffix.lower() != ".toml":
                    raise BadInput(f"{file} is not read: its name must end in .toml")
                cells = read_toml(file, MOST_FILE_BYTES)
                check_version(cells, self.row.__name__.lower(), self.version, file)
            except BadInput as error:
                mistakes.append(str(error))
                continue
            unstated = {name: None for name in self.row.model_fields if not find_name(name, cells)}
            yield Written(str(file), file.stem, unstated | cells)

    def texts(self, rows: Mapping[str, Cells]) -> dict[str, str]:
        return {f"{self.name}/{key}.toml": tomli_w.dumps(_stated(cells)) for key, cells in rows.items()}


def files_in(folder: Path) -> list[Path]:
    """Without what editors, spreadsheets and file managers leave beside a user's files."""
    try:
        found = sorted(folder.iterdir())
    except OSError as error:
        raise BadInput(f"cannot read {folder}: {error.strerror}") from None
    litter = re.compile(r"[.~_#].*|.*(~|\.bak|\.md)|desktop\.ini|thumbs\.db", re.IGNORECASE | re.DOTALL)
    return [path for path in found if not litter.fullmatch(path.name)]


def table_named(name: object, tables: Sequence[Table[Any]]) -> Table[Any]:
    by_name = {one.name: one for one in tables}
    return by_name[match_name(re.sub(r"(?i)\.(csv|toml)$", "", str(name)), by_name, "table of content")]
