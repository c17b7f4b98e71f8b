"""Positions in readable form: the map as rows of letters, areas as tile names, and skills by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.city_of_kings.rules import flow
from meeplegym.envs.games.city_of_kings.rules.creatures import bars_in_play
from meeplegym.envs.games.city_of_kings.rules.maps import terrain_at
from meeplegym.envs.games.city_of_kings.rules.turns import action_tokens
from meeplegym.envs.games.city_of_kings.state import Chelon, Creature, Hero, Stage, State, Turn, Worker
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.figures import bits_of, member, skill_names, words_of
from meeplegym.envs.games.city_of_kings.tables.grid import SIDE, TILE_NAMES, TILES, tile_names
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import ROOT, Character, Element, Terrain
from meeplegym.envs.kit import BadInput, Names, match_name, members, positions

LETTERS = "?-CPSLDWOFN."  # by Terrain, and then a gap
_SINGLE_TILES = ("tower", "site", "lookout")
_NPCS = ("a", "b")
_DERIVED = ("terrain", "land", "decision", "mover")
_KEYS = ["map", "story_creatures", *(name for name in State._shapes_ if name not in _DERIVED)]


def map_rows(state: State) -> list[str]:
    letters = "".join(LETTERS[terrain_at(state, tile)] for tile in range(TILES))
    return [letters[start : start + SIDE] for start in range(0, TILES, SIDE)]


def held_skills(state: State, tables: Tables, seat: int) -> list[str]:
    return [skill_names(tables.sheets[seat].character)[index] for index in members(state.heroes[seat].skills)]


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
        plain["turn"]["skill"] = skill_names(tables.sheets[state.turn.seat].character)[state.turn.skill]
    return plain


def _listed(given: Any, most: int, what: str) -> list[Any]:
    if not isinstance(given, list) or len(given) > most:
        raise BadInput(f"{what} must be a list of at most {most}")
    return given


def _members(given: Any, words: Sequence[str], what: str) -> int:
    listed = _listed([given] if isinstance(given, str) else given, len(words), f"the {what}s")
    return bits_of(words.index(match_name(word, words, what)) for word in listed)


def _area(given: Any) -> int:
    return _members(given, TILE_NAMES, "tile")


def _terrain(given: Any) -> dict[str, int]:
    rows = ["".join(str(row).split()).upper() for row in _listed(given, SIDE, "the map's rows")]
    if len(rows) < SIDE or any(len(row) != SIDE or set(row) - set(LETTERS) for row in rows):
        raise BadInput(f"the map must be {SIDE} rows of {SIDE} of these letters: {' '.join(LETTERS)}")
    letters = "".join(rows)
    if letters.count("C") != 1:
        raise BadInput("the map needs exactly one City, C")
    return {
        word: bits_of(tile for tile in range(TILES) if letters[tile] == letter)
        for word, letter in zip(words_of(Terrain), LETTERS, strict=False)
    }


def _read_heroes(given: dict[str, Any], tables: Tables, city: str) -> None:
    """Heroes and workers start in the City unless placed, and Chelon with Rapuil."""
    listed = _listed(given.get("heroes", []), tables.heroes, "heroes")
    given["heroes"] = []
    for seat in range(tables.heroes):
        character = Character(tables.sheets[seat].character)
        hero = positions.keyed(listed[seat] if seat < len(listed) else {}, list(Hero._shapes_), "a hero")
        hero.setdefault("tile", city)
        hero["worker"] = {"tile": city} | positions.keyed(hero.get("worker", {}), list(Worker._shapes_), "a worker")
        hero["skills"] = _members(hero.get("skills", []), skill_names(character), "skill")
        given["heroes"].append(hero)
        if character == Character.RAPUIL and hero["skills"] >> ROOT & 1:
            chelon = positions.keyed(given.get("chelon", {}), list(Chelon._shapes_), "chelon")
            given["chelon"] = {"unlocked": True, "tile": hero["tile"]} | chelon


def _read_creatures(given: dict[str, Any]) -> None:
    slots = []
    for key, most in (
        ("story_creatures", terms.STORY_CREATURES),
        ("creatures", terms.CREATURES - terms.STORY_CREATURES),
    ):
        listed = [
            positions.keyed(one, list(Creature._shapes_), "a creature")
            for one in _listed(given.pop(key, []), most, key)
        ]
        for creature in filter(None, listed):
            if "tile" not in creature:
                raise BadInput('a creature needs a "tile"')
            positions.whole(creature.get("bar"), "a creature's bar", 1, terms.BARS)
        slots += listed + [{}] * (most - len(listed))
    taken = _listed(given.get("bars_taken", []), terms.BARS, "bars_taken")
    given |= {"creatures": slots, "bars_taken": bits_of(positions.whole(bar, "a bar", 1, terms.BARS) for bar in taken)}


def _read_turn(given: dict[str, Any], tables: Tables) -> None:
    turn = given["turn"] = positions.keyed(given.get("turn", {}), list(Turn._shapes_), "turn")
    seat = positions.whole(turn.get("seat", 0), "the turn's seat", 0, tables.heroes - 1)
    turn["placed"] = _area(turn.get("placed", []))
    if "skill" in turn:
        names = skill_names(tables.sheets[seat].character)
        turn["skill"] = names.index(match_name(turn["skill"], names, "skill"))


def _read_areas(given: dict[str, Any]) -> None:
    for key in given.keys() & {*_SINGLE_TILES, "howl"}:
        given[key] = _area(given[key])
    for key in given.keys() & {"weak", "strong"}:
        given[key] = {
            element: _area(area) for element, area in positions.keyed(given[key], words_of(Element), key).items()
        }
    npcs = positions.keyed(given.get("npcs", {}), _NPCS, "npcs")
    given["npcs"] = [_area(npcs.get(letter, [])) for letter in _NPCS]


def read(written: Mapping[str, Any], tables: Tables, names: Names) -> State:
    given: dict[str, Any] = {"stage": "actions", "time": "early_morning"} | positions.keyed(written, _KEYS, "state")
    if member(Stage, given["stage"]) == Stage.MAP:
        if len(written) > 1:
            raise BadInput('before the map is laid, a position holds nothing but its "stage"')
        return State()
    if "map" not in given:
        raise BadInput('the position needs a "map"')
    if "story" not in given and tables.plot_count > 1:
        raise BadInput(f'the position must name its "story": {", ".join(names("story"))}')
    given["terrain"] = _terrain(given.pop("map"))
    given["chapter"] = positions.whole(given.get("chapter", 1), "the chapter", 1, terms.MOST_CHAPTERS) - 1
    _read_heroes(given, tables, tile_names(given["terrain"]["city"])[0])
    _read_creatures(given)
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
