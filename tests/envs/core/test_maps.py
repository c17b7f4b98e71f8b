"""Neighbours, distances and paths, against each game's own compiled distances and legal moves."""

from itertools import pairwise, product

import pytest

import meeplegym
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.games.battlelore.rules import units as lore_units
from meeplegym.envs.games.battlelore.state import HEX_NAMES as LORE_HEXES
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD
from meeplegym.envs.games.city_of_kings.tables import grid
from meeplegym.envs.games.homm3.adventure.tables.geography import FIELD_NAMES
from meeplegym.envs.games.homm3.combat.rules import board as fight_board
from meeplegym.envs.games.homm3.combat.state import SPACE_NAMES
from meeplegym.envs.games.mage_knight.tables import board as knight_board
from meeplegym.envs.kit import BadInput, Map, Spaces
from tests.envs.games.battlelore.battles import Battle, field
from tests.envs.games.city_of_kings.scenes import Scene, neoba
from tests.envs.games.homm3.fights import Fight, unit
from tests.envs.games.mage_knight.conquests import Conquest, troop

SCENARIOS = ("IslandOfFire", "BarbarianBreakout", "TentacleSwampland")


def first_view(name, **rules):
    game = meeplegym.load_game(name, **rules)
    return game.view(game.initial(0))


def view_of(situation):
    return situation.game.view(situation.state, 0)


def views(name, wanted, agent="heuristic", episodes=1, **rules):
    """Those at which a move of this kind is legal."""
    game = meeplegym.load_game(name, **rules)
    played = [move for episode in range(episodes) for move in moves_of(game, agent, seed=0, episode=episode)]
    found = [game.view(state) for state, action, _ in played if action is not None and wanted in kinds(game, state)]
    assert len(found) >= 10
    return found[:: len(found) // 60 + 1]


def kinds(game, state):
    mask = game.mask(state)
    return [kind for kind, block in game.action_layout.items() if mask[block.slice].any()]


def within(view, start, spaces, steps):
    return {space for space in spaces if 0 < len(view.path(start, space) or ()) <= steps}


@pytest.mark.parametrize(
    ("name", "names", "numbers", "distance"),
    [
        ("NavalCombat", SPACE_NAMES, lambda tables: range(20), lambda tables, *pair: fight_board.distance(*pair)),
        ("Neoba", grid.TILE_NAMES, lambda tables: range(25), lambda tables, *pair: grid.distance(*pair)),
        ("LoreBattle", LORE_HEXES, lambda tables: ON_BOARD, lore_units.distance),
        (
            "HeroCaptains",
            knight_board.HEX_NAMES,
            lambda tables: range(1, tables.board.size),
            lambda tables, *pair: knight_board.distance(tables.board, *pair),
        ),
    ],
)
def test_distances_are_the_rules_own_and_neighbours_are_one_away(name, names, numbers, distance):
    view = first_view(name)
    tables = view.game.loaded.game.tables
    for one, other in product(numbers(tables), repeat=2):
        assert view.distance(names[one], names[other]) == distance(tables, one, other)
        assert (names[other] in view.neighbours(names[one])) == (distance(tables, one, other) == 1)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenarios_neighbours_are_the_rules_own(name):
    view = first_view(name)
    for place, around in zip(view.data.fields, view.game.loaded.game.tables.map.neighbours, strict=False):
        assert view.neighbours(place) == [FIELD_NAMES[number] for number in around if number >= 0]


@pytest.mark.parametrize("name", ["NavalCombat", "CreatureBank"])
def test_a_walker_may_move_to_the_empty_spaces_that_a_short_path_reaches(name):
    walking = [view for view in views(name, "move", episodes=6) if view.data.decision == "act"]
    walking = [view for view in walking if view.data.active.type != "flying"]
    assert walking
    for view in walking:
        empty = set(SPACE_NAMES) - {one.space for one in view.data.allies + view.data.enemies}
        steps = 1 if view.data.active.type == "ranged" else 3
        moves = {action.space for action in view.legal if action.kind == "move"}
        assert moves == within(view, view.data.active, empty, steps)


def test_a_path_goes_round_the_gap_and_the_units_and_may_end_on_one():
    ours = [unit("few:halberdiers", "r1c1"), unit("few:marksmen", "r2c0")]
    view = view_of(Fight(ours, [unit("few:skeletons", "r3c1")], rules={"board": "naval"}))
    assert view.distance(view.data.active, view.data.enemies[0]) == 2
    assert view.path(view.data.active, view.data.enemies[0]) == ["r1c2", "r1c3", "r2c3", "r3c3", "r3c2", "r3c1"]
    assert view.path("r1c1", "r2c1") is None and view.path("r1c1", "R1C1") == []
    assert view.neighbours("r0c0") == ["r0c1", "r1c0"]


def test_lore_battles_moves_are_the_short_paths_round_rivers_and_units():
    game = field(terrain={"river": ["f5", "g5"]})
    battle = Battle("light_cavalry g4, heavy_infantry h4", "heavy_infantry h5", game=game).order("S1")
    view = view_of(battle)
    empty = {LORE_HEXES[spot] for spot in ON_BOARD} - {"h4", "h5"}
    moves = {action.hex for action in view.legal if action.kind == "move"}
    assert moves == within(view, view.data.unit, empty, view.data.unit.march)
    assert any(view.distance("g4", spot) <= view.data.unit.march for spot in empty - moves - {"f5", "g5", "g4"})


def test_a_warrior_steps_where_a_path_takes_one_step():
    terrain = {"i8": "deep_water", "g8": "blocking", "h9": "shallow_water"}
    conquest = Conquest(W1=troop("zombie", "h8"), W2=troop("zombie", "i7"), terrain=terrain).do("pick W1")
    view = view_of(conquest)
    steps = {action.hex for action in view.legal if action.kind == "step"}
    assert steps == within(view, conquest["W1"], view.neighbours("h8"), 1) - {"i7"} == {"h9", "g9", "h7"}
    assert view.path("h8", "j8") == ["h9", "i9", "j8"] and view.path("h8", "i8") is None


def test_a_hero_of_the_city_steps_where_a_path_takes_one_step():
    for view in views("Neoba", "move"):
        if view.data.decision == "act":
            moves = {action.tile for action in view.legal if action.kind == "move"}
            assert moves == within(view, view.data.hero, grid.TILE_NAMES, 1)


def test_a_heros_path_takes_the_stables_and_avoids_pits():
    view = view_of(Scene("Neoba", neoba("r4c0"), map=["---PS", "-----", "-----", "P----", "CS---"]))
    assert view.path(view.data.hero, "r1c4") == ["r4c1", "r0c4", "r1c4"]
    assert view.distance(view.data.hero, "r1c4") == 7 and view.path("r4c0", "r3c0") is None


@pytest.mark.parametrize("name", SCENARIOS)
def test_an_adventurer_steps_or_discovers_where_a_path_takes_one_step(name):
    for view in views(name, "step"):
        player = view.data.players[view.seat]
        if "flying" not in player.marks:
            moves = {action.field for action in view.legal if action.kind in ("step", "discover")}
            assert moves == within(view, player, view.neighbours(player), 1)
        for place in view.data.fields[::9]:
            path = [player.field, *(view.path(player, place) or ())]
            assert all(view.distance(*step) == 1 for step in pairwise(path))


def test_in_an_adventures_fight_the_map_is_the_combat_board():
    view = views("TentacleSwampland", "move", combat="play")[0]
    move = next(action for action in view.legal if action.kind == "move")
    assert view.distance(view.data.fight.active, move) <= 3


def test_a_mistake_gets_its_reason():
    view = first_view("CreatureBank")
    with pytest.raises(BadInput, match=r"unknown space 'r2cc1'\. Did you mean 'r2c1'"):
        view.neighbours("r2cc1")
    with pytest.raises(BadInput, match="not on the map, since it has no 'space'"):
        view.distance(view.data.active, "r0c0")  # it waits to be placed
    with pytest.raises(BadInput, match="Pig has no map"):
        first_view("Pig").path("a", "b")
    with pytest.raises(BadInput, match="do not touch"):
        Map(Spaces({"isle": [], "shore": []}), ["place"]).distance("isle", "shore")
