"""An adventure's position. It names tiles and fields, and leaves out what a fresh tile or a fresh game would have."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from meeplegym.envs.games.homm3.adventure.rules import rounds, set_up, tiles
from meeplegym.envs.games.homm3.adventure.state.records import HIDDEN, MOST_PENDING, Field, Player, State, Tile
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import FIELD_NAMES, TILE_NAMES
from meeplegym.envs.games.homm3.adventure.tables.notation import SCRIPT_FIELDS
from meeplegym.envs.games.homm3.adventure.tables.scripts import MOST_SCRIPTS
from meeplegym.envs.games.homm3.adventure.text import names as text_names
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.kit import Chance, Names, clear, find_name, pack_of, positions, record_from

_OPERANDS = ("a", "b", "c")  # how the first release wrote a step's fields: in their order, and all as numbers


def _names_in(tables: Tables) -> Names:
    return partial(text_names.names, pack=pack_of(tables))


def _lay_tiles(state: State, tables: Tables) -> None:
    for tile in range(tables.map.tiles):
        waiting = any(task.do == Do.ROTATE and task.tile == tile for task in state.agenda)
        if state.tiles[tile].face != HIDDEN and not waiting:
            tiles.lay(state, tables, tile, state.tiles[tile].face, state.tiles[tile].turn)


def _changes(field: Field, fresh: Field, names: Names) -> dict[str, Any]:
    changed = [name for name in Field._shapes_ if getattr(field, name) != getattr(fresh, name)]
    written = positions.write(field, names) if changed else {}
    return {name: written.get(name, getattr(field, name)) for name in changed}


def _write_task(task: Task, names: Names) -> dict[str, Any]:
    """With every field of its step, zero or not."""
    written, fields = positions.write(task, names), {}
    for name in Do(task.do).fields:
        terms, value = Task._shapes_[name].enum, getattr(task, name)
        fields[name] = terms(value).name.lower() if terms else written.get(name, value)
    return {name: written[name] for name in ("do", "seat", "page") if name in written} | fields


def _read_task(given: Any, names: Names, path: str) -> Task:
    entry = positions.keyed(given, [*Task._shapes_, *_OPERANDS], path)
    operands = [entry.pop(letter, 0) for letter in _OPERANDS]
    task = positions.read(Task, entry, names, path)
    do = Do(task.do)
    if find_name(entry.get("do", do.name), [do.name]):
        positions.keyed(entry, ["do", "seat", "page", *do.fields], f"{path}, which is {do.name.lower()}")
    for name, operand in zip(do.fields, operands, strict=False):
        if operand != 0:
            most = MOST_SCRIPTS if name in SCRIPT_FIELDS else 127
            setattr(task, name, positions.whole(operand, f"{path}.{name}", -99, most))
    return task


def write(state: State, tables: Tables) -> dict[str, Any]:
    """A `complete` position takes nothing from a fresh game."""
    rest, fresh = record_from(State, state), State(agenda=state.agenda, tiles=state.tiles)
    names = _names_in(tables)
    clear(rest.fields)
    clear(rest.agenda)
    written = positions.write(rest, names)
    _lay_tiles(fresh, tables)
    changes = {
        name: _changes(field, laid, names)
        for name, field, laid in zip(FIELD_NAMES, state.fields, fresh.fields, strict=True)
    }
    if written.pop("depth", 0):
        written["agenda"] = [_write_task(task, names) for task in list(state.agenda)[: state.depth]]
    written["tiles"] = {name: tile for name, tile in zip(TILE_NAMES, written.get("tiles", []), strict=False) if tile}
    return {"complete": True} | written | {"fields": {name: change for name, change in changes.items() if change}}


def _fresh_game(tables: Tables, players: Mapping[str, Any]) -> State:
    """Round 1 with no starting bonus, empty hands and no card turned up. Seats take the factions that they name."""
    state, seated = State(round=1), record_from(Tables, tables)
    for seat, (path, player) in enumerate(players.items()):
        if faction := find_name(positions.keyed(player, Player._shapes_, path).get("faction"), FACTIONS):
            seated.seated[seat] = FACTIONS.index(faction)
    taken = [*list(seated.seated)[: tables.players], tables.enemy]
    set_up.begin(state, seated)
    for seat in range(tables.players):
        if taken[seat] < 0:
            taken[seat] = seated.seated[seat] = min(set(range(len(FACTIONS))) - set(taken))
        if taken.count(taken[seat]) > 1:
            positions.mistake("no two towns are of one faction")
        set_up.seat_player(state, seated, seat, Chance())
        state.players[seat].moves = rounds.MOVES
    clear(state.agenda)
    state.depth = 0
    return state


def _sort_piles(hero: Hero) -> None:
    for pile in (hero.hand, hero.deck):
        for index, card in enumerate(sorted(list(pile)[: piles.size(pile)])):
            pile[index] = card


def read(written: Mapping[str, Any], tables: Tables) -> State:
    names = _names_in(tables)
    given = positions.keyed(written, ["complete", *(name for name in State._shapes_ if name != "depth")], "state")
    players = positions.listed(given.pop("players", []), "state.players", tables.players)
    heroes = positions.listed(given.pop("heroes", []), "state.heroes", tables.players)
    agenda = positions.listed(given.pop("agenda", []), "state.agenda", MOST_PENDING)
    laid = positions.keyed(given.pop("tiles", {}), TILE_NAMES[: tables.map.tiles], "state.tiles")
    fields = positions.keyed(given.pop("fields", {}), FIELD_NAMES[: tables.map.tiles * SPOTS], "state.fields")
    complete = positions.switch(given.pop("complete", False), "state.complete")
    state = State() if complete else _fresh_game(tables, players)
    for index, (path, task) in enumerate(agenda.items()):
        state.agenda[index] = _read_task(task, names, path)
        state.depth = index + 1 if task else state.depth
    positions.overlay(state, given, names, "state")
    for player, (path, entry) in zip(state.players, players.items(), strict=False):
        positions.overlay(player, entry, names, path)
        if "footing" not in positions.keyed(entry, Player._shapes_, path):
            player.footing = player.field
    for hero, (path, entry) in zip(state.heroes, heroes.items(), strict=False):
        _sort_piles(positions.overlay(hero, entry, names, path))
    owners = [field.owner for field in state.fields]
    for name, tile in laid.items():
        state.tiles[TILE_NAMES.index(name)] = positions.read(Tile, tile, names, f"state.tiles.{name}")
    _lay_tiles(state, tables)
    for field, owner in zip(state.fields, owners, strict=True):
        field.owner = owner
    for name, entry in fields.items():
        positions.overlay(state.fields[FIELD_NAMES.index(name)], entry, names, f"state.fields.{name}")
    return state
