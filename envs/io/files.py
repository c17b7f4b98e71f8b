"""Reading files as people really save them, and writing files whole or not at all."""

import csv
import io
import json
import os
import re
import tomllib
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from charset_normalizer import from_bytes

from meeplegym.envs.io.errors import BadInput, ModelT, find_name, fold, quoted, unknown_name, validated

MOST_TEXT_BYTES = 16 * 2**20
FORMULA = r"^(\s*[=+@\t\r]|\s*-\s*[^\d.]|\s*-.*[^\d.])"  # a negative number is harmless
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
PathLike = str | os.PathLike[str]


def user_path(given: PathLike) -> Path:
    """With `~` expanded. A path that the system cannot even look up is refused here, and not wherever it is used."""
    path = Path(os.path.expanduser(given))
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.lstat()
    except (OSError, ValueError) as error:
        raise BadInput(f"{quoted(path)} is no usable path: {getattr(error, 'strerror', 'it is not text')}") from None
    return path


def read_text(path: PathLike, most_bytes: int = MOST_TEXT_BYTES) -> str:
    """UTF-8 with or without a BOM, UTF-16 with one, or Windows-1252; any line ending."""
    try:
        with user_path(path).open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > most_bytes:
        raise BadInput(f"{path} is larger than the limit of {most_bytes // 2**20} MB")
    # With no sample to judge, the first encoding that fits every byte wins. Guessing takes some UTF-8 for Windows-1252.
    found = from_bytes(raw, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if found is None or "\0" in str(found):
        raise BadInput(f"{path} is not a text file")
    return str(found).replace("\r\n", "\n").replace("\r", "\n")


def _whole_characters(value: Any) -> Any:
    """JSON can spell half of a surrogate pair, which no terminal or page can show."""
    if isinstance(value, list):
        return [_whole_characters(item) for item in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def parse_json(text: str, source: object, kind: type[dict[str, Any]] = dict) -> dict[str, Any]:
    """`kind` is the class of every object in the document."""

    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = kind()
        for key, value in pairs:
            if key in found:
                raise ValueError(f"the key {key!r} is given twice")
            found[_whole_characters(key)] = _whole_characters(value)
        return found

    try:
        document = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=no_repeats)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{source} is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise BadInput(f"{source} must hold a JSON object")
    return document


def read_json(path: PathLike) -> dict[str, Any]:
    return parse_json(read_text(path), path)


def read_toml(path: PathLike, most_bytes: int = MOST_TEXT_BYTES) -> dict[str, Any]:
    text = read_text(path, most_bytes)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from None


def _checked(document: Mapping[str, Any], model: type[ModelT], source: object) -> ModelT:
    try:
        return validated(model, document, "key")
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None


def read_data(path: PathLike, model: type[ModelT]) -> ModelT:
    """A TOML file, validated."""
    return _checked(read_toml(path), model, path)


def name_or_document(given: object, names: Collection[str], model: type[ModelT], newest: int) -> str | ModelT:
    """A built-in one's name, or else the whole of a user's own from its file or table: rules never hold a path."""
    kind = model.__name__.lower()
    if isinstance(given, model):
        return given
    if isinstance(given, Mapping):
        document, source = given, f"the {kind}"
    elif not isinstance(given, str | os.PathLike):
        raise BadInput(f"give a built-in {kind}'s name, a file's path, or the {kind} as a table")
    elif isinstance(given, str) and (name := find_name(given, names)):
        return name
    else:
        path = user_path(given)
        if isinstance(given, str) and not path.suffix and len(path.parts) <= 1 and not os.path.isfile(path):
            raise unknown_name(given, names, kind)
        document, source = read_json(path) if path.suffix.lower() == ".json" else read_toml(path), str(path)
    check_version(document, kind, newest, source)
    return _checked(document, model, source)


def spreadsheet_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return re.sub(FORMULA, r"'\1", text)


def read_rows(
    path: PathLike, columns: Collection[str], most_bytes: int = MOST_TEXT_BYTES
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """A CSV file's header, which is the row most like `columns`, and each row below it with its number."""
    text = read_text(path, most_bytes)
    try:
        readings = [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"]
    except csv.Error as error:
        raise BadInput(f"{path} is not a CSV table: {error}") from None
    candidates = [(rows, index) for rows in readings for index in range(min(len(rows), 20))]
    if not candidates:
        raise BadInput(f"{path} is empty")
    known = set(map(fold, columns))
    rows, start = max(candidates, key=lambda at: sum(fold(cell) in known for cell in at[0][at[1]]))
    header, *below = ([re.sub(r"^'(?=[-=+@])", "", cell.strip()) for cell in row] for row in rows[start:])
    return header, [(line, cells) for line, cells in enumerate(below, start + 2) if any(cells) and cells != header]


def read_table(path: PathLike, row_model: type[ModelT]) -> list[ModelT]:
    """A CSV file's rows, validated. An empty cell takes its column's default; rows above the header are skipped."""
    header, rows = read_rows(path, row_model.model_fields)
    table = []
    for line, cells in rows:
        try:
            if any(cells[len(header) :]):
                raise BadInput("it has more cells than the header")
            filled = [(name, cell) for name, cell in zip(header, cells, strict=False) if cell]
            if len(dict(filled)) < len(filled):
                raise BadInput("two columns have the same name")
            table.append(validated(row_model, dict(filled), "column"))
        except BadInput as error:
            raise BadInput(f"{path}, line {line}: {error}") from None
    if not table:
        raise BadInput(f"{path} has no rows below its header")
    return table


@contextmanager
def laying_out(files: str) -> Iterator[None]:
    """Names the data files when their rows, each valid alone, do not fit each other or the game's tables."""
    try:
        yield
    except BadInput:
        raise
    except (LookupError, ValueError) as error:
        reason = f"there is no {error}" if isinstance(error, KeyError) else str(error)
        reason = "a list is too long, or a number too large" if isinstance(error, IndexError) else reason
        raise BadInput(f"{files} has an entry that the game cannot use: {reason}") from error


def check_format(document: Mapping[str, Any], kind: str, newest: int, source: object) -> int:
    """The version of a stored document, which must be ours, of this kind, and not from a later release."""
    if not find_name(document.get(find_name("format", document) or "format"), [f"meeplegym.{kind}"]):
        raise BadInput(f'{source} is not a meeplegym {kind} (its "format" should be "meeplegym.{kind}")')
    if not find_name("version", document):
        raise BadInput(f'{source} has no "version"')
    return check_version(document, kind, newest, source)


def check_version(document: Mapping[str, Any], kind: str, newest: int, source: object) -> int:
    """The same for a config, which names no format. One that states no version is of the first, in any release."""
    stated = document.get(find_name("version", document) or "version", 1)
    whole = re.fullmatch(r"([1-9][0-9]{0,8})(?:\.0+)?", str(stated).strip())  # people also type "1" and 1.0
    if whole is None:
        raise BadInput(f'{source} has no valid "version": it is a whole number such as {newest}, not {quoted(stated)}')
    version = int(whole[1])
    if version > newest:
        raise BadInput(f"{source} has {kind} format {version}, and this meeplegym reads up to {newest}: upgrade it")
    return version


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    """Readers, and a crash, see the old file or the new one and never a part."""
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: PathLike, content: str | bytes) -> None:
    with _replacing(Path(path)) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None


def _check_writable(folder: Path) -> None:
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise BadInput(f"cannot write in {folder}: {nearest} is not a writable folder")


def check_file_is_free(path: PathLike) -> None:
    """Refuse, before any work is done, a name that is taken or cannot be written."""
    if os.path.lexists(user_path(path)):
        raise BadInput(f"{path} exists, and nothing is overwritten: choose another name")
    _check_writable(user_path(path).parent)


@contextmanager
def new_file(path: PathLike) -> Iterator[BinaryIO]:
    """A file that the user named, with any folders above it. It appears whole when the block ends, or not at all."""
    check_file_is_free(path)
    with _writing(path):
        user_path(path).parent.mkdir(parents=True, exist_ok=True)
        with _replacing(user_path(path)) as file:
            yield file


def check_folder_is_free(path: PathLike) -> None:
    """Refuse, before any work is done, a place for results that holds something or cannot be written."""
    folder = Path(path)
    with _writing(folder):
        _check_writable(folder)
        if folder.exists() and any(folder.iterdir()):
            raise BadInput(f"{folder} is not empty, and nothing is overwritten: choose another folder")


def new_folder(path: PathLike) -> Path:
    check_folder_is_free(path)
    with _writing(path):
        Path(path).mkdir(parents=True, exist_ok=True)
    return Path(path)
