"""The guide that is written beside a game's data files, generated from the tables' declarations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from meeplegym.envs.content.packs import Pack
from meeplegym.envs.content.tables import Document, Folder, Sheet, Table
from meeplegym.envs.io.schemas import allowed_values, default_text

_HOW = """Play with this folder by giving `--set content=FOLDER`, or `content="FOLDER"` in Python.

- The game starts from its own files, and lays these over them. Keep only the files, rows and columns that you change.
- A row with a new key is added. A row that you delete stays in play: to take it out, set its `remove` to true.
- An empty cell has its column's default. A list or a table is replaced whole.
- Save a sheet as CSV. A column headed `notes` is yours, as is any column or file whose name begins with _."""


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([cell.replace("|", r"\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """With each reference to an enum, or to another plain value, in full."""
    if isinstance(schema, list):
        return [_inlined(one, definitions) for one in schema]
    if not isinstance(schema, dict):
        return schema
    named = definitions.get(str(schema.get("$ref")).rpartition("/")[2], {})
    if "properties" in named:
        named = {"type": f"table ({named['title']})"}
    return named | {key: _inlined(one, definitions) for key, one in schema.items()}


def _columns(model: Mapping[str, Any], definitions: Mapping[str, Any]) -> str:
    def row(name: str, schema: Mapping[str, Any]) -> list[str]:
        default = "needed" if name in model.get("required", ()) else default_text(schema.get("default"))
        return [f"`{name}`", allowed_values(schema), default, schema.get("description", "")]

    rows = (row(name, _inlined(schema, definitions)) for name, schema in model["properties"].items())
    return _markdown(("Column", "Allowed", "Default", "Meaning"), rows)


def _section(table: Table[Any], count: int) -> Iterator[str]:
    yield f"## {table.file}{'/' * isinstance(table, Folder)}"
    key = "its file's name" if isinstance(table, Folder) else "its table's name"
    key = " and ".join(f"`{name}`" for name in table.key) if isinstance(table, Sheet) else key
    room = f"A row's key is {key}. There are {count:,} rows, and room for {table.most:,}."
    yield table.about if isinstance(table, Document) else f"{table.about} {room}".strip()
    schema = table.row.model_json_schema()
    definitions = schema.get("$defs", {})
    yield _columns(schema, definitions)
    for part in (one for one in definitions.values() if "properties" in one):
        yield f"### {part['title']}"
        yield _columns(part, definitions)
    for heading, words in table.glossary.items():
        yield f"### {heading}"
        yield _markdown(("Word", "Meaning"), ((f"`{word}`", meaning) for word, meaning in words.items()))


def guide(pack: Pack, game: str) -> str:
    sections = (part for table in pack.content.tables for part in _section(table, len(pack.rows[table.name])))
    return "\n\n".join(filter(None, [f"# Content for {game}", _HOW, *sections])) + "\n"
