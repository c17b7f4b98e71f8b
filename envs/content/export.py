"""A pack as a folder of files to edit."""

from pathlib import Path
from typing import Any

from meeplegym.envs.content.guide import guide
from meeplegym.envs.content.layers import GUIDE_FILE
from meeplegym.envs.content.packs import Pack
from meeplegym.envs.content.tables import REMOVE, Document, Sheet, Table
from meeplegym.envs.io.files import PathLike, new_file, new_folder, read_text, user_path


def _texts(pack: Pack, table: Table[Any], only_changes: bool) -> dict[str, str]:
    base, built_in, cells = pack.base or pack, pack.content.built_in, pack.cells[table.name]
    if only_changes and table.name not in pack.changes:
        return {}
    changed = [""] if isinstance(table, Document) else pack.changes.get(table.name, {})
    removed = {
        key: {REMOVE: True} for key in {**built_in.cells[table.name], **base.cells[table.name]} if key not in cells
    }
    kept = {key: row for key, row in cells.items() if key in changed or not only_changes}
    texts = table.texts(kept | removed)
    # Our TOML files have comments, so one that says the same is copied.
    if not isinstance(table, Sheet):
        ours = table.texts(built_in.cells[table.name])
        texts |= {name: read_text(pack.content.folder / name) for name in texts if texts[name] == ours.get(name)}
    return texts


def write_pack(pack: Pack, folder: PathLike, game: str, *, only_changes: bool = False) -> Path:
    """Every row, or those that differ from the pack's base, and the guide to them."""
    texts = {name: text for table in pack.content.tables for name, text in _texts(pack, table, only_changes).items()}
    place = new_folder(user_path(folder))
    for name, text in (texts | {GUIDE_FILE: guide(pack, game)}).items():
        with new_file(place / name) as file:
            file.write(text.encode())
    return place
