"""Positions in readable form: the map as rows of letters, areas as tile names, and skills by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.city_of_kings.rules import flow
from meeplegym.envs.games.city_of_kings.rules.creatures import bars_in_play
from meeplegym.envs.games.city_of_kings.rules.maps import terrain_at
from meeplegym.envs.games.city_of_kings.rules.turns import action_tokens
from meeplegym.envs.games.city_of_kings.state import Chelon, Creature, Hero, Stage, State, Turn, Worker
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.figures import skill_names
from meeplegym.envs.games.city_of_kings.tables.grid import SIDE, TILE_NAMES, TILES, tile_names
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import ROOT, Character, Element, Terrain
from meeplegym.envs.games.city_of_kings.tables.words import bits_of, words_of
from meeplegym.envs.kit import Names, find_name, members, positions

LETTERS = "?-CPSLDWOFN."  # by Terrain, and then a gap
_SINGLE_TILES = ("tower", "site", "lookout")
_NPCS = ("a", "b")
_DERIVED = ("terrain", "land", "decision", "mover")
_KEYS = ["map", "story_creatures", *(name for name in State._shapes_ if name not in _DERIVED)]


def map_rows(state: State) -> list[str]:
    letters = "".join(LETTERS[terrain_at(state, tile)] for tile in range(TILES))
    return [letters[start : start + SIDE] for start in range(0, TILES, SIDE)]


def held_skills(state: State, tables: Tables, seat: int) -> list[str]:
    return [skill_names(tables, seat)[index] for index in members(state.heroes[seat].skills)]


def write(state: State, tables: Tables, names: Names) -> dict[str, Any]:
    if state.stage == Stage.MAP:
        return {"stage": "map"}
    plain = {key: value for key, value in positions.write(state, names).items() if key not in _DERIVED}
    plain |= {"time": plain.get("time", "midnight"), "hope": state.hope, "morale": state.morale}
    plain |= {"chapter": state.chapter + 1, "map": map_rows(state)}
    for key in plain.keys() & _SINGLE_TILES:
        plain[key] = tile_names(plain[key])[0]
    for key in plain.keys() & {"weak", "strong"}:
        plain[key] = {element: tile_names(area) for element, area in plain[key].items()}
    if "npcs" in plain:
        plain["npcs"] = {letter: tile_names(area)[0] for letter, area in zip(_NPCS, state.npcs, strict=True) if area}
    if "howl" in plain:
        plain["howl"] = tile_names(state.howl)
    if "bars_taken" in plain:
        plain["bars_taken"] = list(members(state.bars_taken))
    plain["heroes"] = [*plain.get("heroes", []), {}, {}][: tables.heroes]
    for seat, hero in enumerate(plain["heroes"]):
        worker = {"tile": TILE_NAMES[0]} | hero.get("worker", {})
        hero |= {"tile": hero.get("tile", TILE_NAMES[0]), "skills": held_skills(state, tables, seat), "worker": worker}
    plain.get("chelon", {}).pop("unlocked", None)
    creatures = plain.pop("creatures", [])
    plain |= {"story_creatures": creatures[: terms.STORY_CREATURES], "creatures": creatures[terms.STORY_CREATURES :]}
    plain["turn"] = plain.get("turn", {}) | {"tokens": state.turn.tokens}
    if state.turn.placed:
        plain["turn"]["placed"] = tile_names(state.turn.placed)
    if state.turn.skill:
        plain["turn"]["skill"] = skill_names(tables, state.turn.seat)[state.turn.skill]
    return plain


def _members(given: Any, words: Sequence[str], path: str) -> int:
    listed = {path: given} if isinstance(given, str) else positions.listed(given, path, len(words))
    return bits_of(positions.named(word, words, place) for place, word in listed.items())


def _terrain(given: Any) -> dict[str, int]:
    rows = ["".join(str(row).split()).upper() for row in given] if isinstance(given, list) else []
    letters = "".join(rows)
    if len(rows) != SIDE or any(len(row) != SIDE or set(row) - set(LETTERS) for row in rows):
        positions.mistake(f'the position needs a "map" of {SIDE} rows of {SIDE} of these letters: {" ".join(LETTERS)}')
    elif letters.count("C") != 1:
        positions.mistake("the map needs exactly one City, C")
    return {
        word: bits_of(tile for tile, found in enumerate(letters[:TILES]) if found == letter)
        for word, letter in zip(words_of(Terrain), LETTERS, strict=False)
    }


def _read_heroes(given: dict[str, Any], tables: Tables) -> None:
    """Heroes and workers start in the City unless placed, and Chelon with Rapuil."""
    listed = positions.listed(given.get("heroes", []), "state.heroes", tables.heroes)
    given["heroes"], city = [], [*tile_names(given["terrain"]["city"]), *TILE_NAMES][0]
    for seat in range(tables.heroes):
        character, path = Character(tables.sheets[seat].character), f"state.heroes[{seat}]"
        hero: dict[str, Any] = {"tile": city} | positions.keyed(listed.get(path, {}), Hero._shapes_, path)
        hero["worker"] = {"tile": city} | positions.keyed(hero.get("worker", {}), Worker._shapes_, f"{path}.worker")
        hero["skills"] = _members(hero.get("skills", []), skill_names(tables, seat), f"{path}.skills")
        given["heroes"].append(hero)
        if character == Character.RAPUIL and hero["skills"] >> ROOT & 1:
            chelon = positions.keyed(given.get("chelon", {}), Chelon._shapes_, "state.chelon")
            given["chelon"] = {"unlocked": True, "tile": find_name(hero["tile"], TILE_NAMES) or city} | chelon


def _creatures(given: dict[str, Any], key: str, most: int, last_bar: int, names: Names) -> list[Creature]:
    slots = [Creature()] * most
    for slot, (path, one) in enumerate(positions.listed(given.pop(key, []), f"state.{key}", most).items()):
        if creature := positions.keyed(one, Creature._shapes_, path):
            if "tile" not in creature:
                positions.mistake(f'{path} needs a "tile"')
            creature["bar"] = positions.whole(creature.get("bar"), f"{path}.bar", 1, last_bar)
            slots[slot] = positions.read(Creature, creature, names, path)
    return slots


def _read_creatures(given: dict[str, Any], tables: Tables, names: Names) -> None:
    last_bar = tables.pile.bit_length() - 1
    others = _creatures(given, "creatures", terms.CREATURES - terms.STORY_CREATURES, last_bar, names)
    given["creatures"] = _creatures(given, "story_creatures", terms.STORY_CREATURES, last_bar, names) + others
    taken = positions.listed(given.get("bars_taken", []), "state.bars_taken", last_bar)
    given["bars_taken"] = bits_of(positions.whole(bar, path, 1, last_bar) for path, bar in taken.items())


def _read_turn(given: dict[str, Any], tables: Tables) -> None:
    turn = given["turn"] = positions.keyed(given.get("turn", {}), Turn._shapes_, "state.turn")
    seat = turn["seat"] = positions.whole(turn.get("seat", 0), "state.turn.seat", 0, tables.heroes - 1)
    turn["placed"] = _members(turn.get("placed", []), TILE_NAMES, "state.turn.placed")
    if "skill" in turn:
        turn["skill"] = positions.named(turn["skill"], skill_names(tables, seat), "state.turn.skill")


def _areas(given: Any, keys: Sequence[str], path: str) -> dict[str, int]:
    areas = positions.keyed(given, keys, path)
    return {key: _members(areas.get(key, []), TILE_NAMES, f"{path}.{key}") for key in keys}


def _read_areas(given: dict[str, Any]) -> None:
    for key in (*_SINGLE_TILES, "howl"):
        given[key] = _members(given.get(key, []), TILE_NAMES, f"state.{key}")
    for key in ("weak", "strong"):
        given[key] = _areas(given.get(key, {}), words_of(Element), f"state.{key}")
    given["npcs"] = list(_areas(given.get("npcs", {}), _NPCS, "state.npcs").values())


def read(written: Mapping[str, Any], tables: Tables, names: Names) -> State:
    given: dict[str, Any] = {"stage": "actions", "time": "early_morning"} | positions.keyed(written, _KEYS, "state")
    if find_name(given["stage"], ["map"]):
        if len(written) > 1:
            positions.mistake('before the map is laid, a position holds nothing but its "stage"')
        return State()
    if "story" not in given and tables.plot_count > 1:
        positions.mistake(f'the position must name its "story": {", ".join(names("story"))}')
    given["terrain"] = _terrain(given.pop("map", None))
    given["chapter"] = positions.whole(given.get("chapter", 1), "state.chapter", 1, terms.MOST_CHAPTERS) - 1
    _read_heroes(given, tables)
    _read_creatures(given, tables, names)
    _read_turn(given, tables)
    _read_areas(given)
    state = positions.read(State, given, names)
    plot = tables.plots[state.story]
    state.hope = state.hope if "hope" in given else plot.hope
    state.morale = state.morale if "morale" in given else plot.morale
    if state.stage == Stage.ACTIONS and "tokens" not in given["turn"]:
        state.turn.tokens = max(action_tokens(state, tables) - sum(state.turn.used), 0)
    state.land = sum(state.terrain) - state.terrain[Terrain.PIT]
    state.bars_taken |= bars_in_play(state)
    flow.find_decision(state, tables)
    return state
