"""Packs of units, terrain, cards and scenarios."""

import numpy as np
import pytest

import meeplegym
from meeplegym.conformance.soak import soak
from meeplegym.envs.games.battlelore.tables.content import COMMAND_CARDS, CONTENT
from meeplegym.envs.render.shapes import Text
from tests.envs.games.battlelore.battles import TACTICS, Battle, dice, field

FOOT, FOE = "medium_infantry g4", "medium_infantry g5"
CHARGE = {"leader": "infantry", "cost": 1, "moment": "attack", "fight": "melee", "effects": {"dice": 1}}
SWEEP = {"copies": 2, "sorting": "section", "first": 4}
OGRES = {"branch": "infantry", "weight": "heavy", "figures": 7, "dice": 6, "move": 1, "march": 1, "range": 1}
PACK = {
    "units.csv": "name,branch,weight,figures,dice,move,march,range,weapon\nOgres,infantry,heavy,7,6,1,1,1,long_sword",
    "terrain.csv": "name,symbol,entering,cap_in,look\nmarsh,%,stop,1,shallows",
    "scenarios/fen.toml": 'banners = 1\nfirst = "south"\nterrain = { Marsh = ["g5"] }\n'
    'south.units = { ogres = ["g4"] }\nnorth.units = { heavy_infantry = ["f4", "g5"] }',
}


def clicks(picture):
    return {action for spot in picture.spots for action in spot.actions}


def test_a_folder_adds_a_unit_a_terrain_and_a_scenario_with_them(tmp_path):
    (tmp_path / "scenarios").mkdir()
    for name, text in PACK.items():
        (tmp_path / name).write_text(text)
    game = meeplegym.load_game("LoreBattle", content=tmp_path, scenario="Fen")
    view = game.view(game.initial(0), 0)
    assert ("S1 Ogres at g4 (centre), 7/7 figures" in view.text, "% marsh" in view.text) == (True, True)
    assert "Ogres | infantry | heavy | 7 | 6" in game.rules_text()
    battle = Battle("Ogres g4", "heavy_infantry f4, heavy_infantry g5", game=game).engage()
    assert [battle.action(f"attack {name}").dice for name in ("N1", "N2")] == [6, 1]
    assert np.abs(game.observe(battle.state, 0)).max() == 1
    assert battle.do("attack N1", roll=dice(helmets=2, shields=2)).phase == "over"


def test_new_tactical_cards_are_played_beside_the_cards_that_they_resemble():
    added = {f"charge_{count}": CHARGE | {"effects": {"dice": count}} for count in (1, 2)}
    game, hand = field(content={"tactics": added | {"cold_steel": {"effects": {"dice": 3}}}}), [*added, "cold_steel"]
    for card, count in zip(hand, (4, 5, 6), strict=True):
        battle = Battle(FOOT, FOE, game=game, ours={"lore": 9, "tactics": hand}).engage()
        assert battle.offered("play") == set(hand)
        assert battle.action(f"play {card}").id in clicks(game.view(battle.state).picture)
        assert (battle.do(f"play {card}").action("attack N1").dice, battle.data().tactic_discards) == (count, [card])


def test_a_built_in_card_keeps_its_action_and_a_new_one_borrows_that_of_its_like():
    cost = TACTICS["cold_steel"].cost
    game = field(content={"tactics": {"staff_conference": {"remove": True}, "a": CHARGE, "b": CHARGE | {"cost": cost}}})
    play = game.action_layout["play"]
    for card, label in (("storming_party", "storming_party"), ("a", "staff_conference"), ("b", "cold_steel")):
        battle = Battle(FOOT, FOE, game=game, ours={"lore": 9, "tactics": [card]}).engage()
        assert battle.action(f"play {card}").id == play.start + play.labels.index(label)
        held = game.observe(battle.state, 0)[game.observation_layout["tactics"].slice]
        assert np.flatnonzero(held).tolist() == [play.labels.index(label)]


@pytest.mark.parametrize("removed", [None, 0, 30])
def test_a_discarded_card_shows_in_its_built_in_place_whatever_a_pack_removes(removed):
    commands, tactics = list(CONTENT.built_in[COMMAND_CARDS]), list(TACTICS)
    gone = {} if removed is None else {tactics[removed]: {"remove": True}}
    scouts = {name: {"remove": True} for name in commands if removed is not None and name.startswith("scout")}
    game = field(content={"tactics": gone, "commands": scouts})
    battle = Battle(FOOT, FOE, game=game, ours={"lore": 9, "tactics": ["cold_steel"]}).engage().do("play cold_steel")
    seen, layout = game.observe(battle.state, 1), game.observation_layout
    gone_tactics = seen[layout["tactics"].slice][len(tactics) :]
    rows = seen[layout["commands"].slice].reshape(layout["commands"].shape)
    discarded = rows[:, layout["commands"].labels.index("discarded")]
    assert gone_tactics.tolist() == [0.25 * (name == "cold_steel") for name in tactics]
    assert discarded.tolist() == [0.25 * (name == "forward") for name in commands]


def test_a_new_command_card_for_one_wing_is_countered_on_the_other():
    game, theirs = field(content={"commands": {"sweep": SWEEP}}), {"commands": ["counter_attack"]}
    battle = Battle(
        "light_cavalry a1", "light_cavalry a9, light_cavalry m9", game=game, commands=["sweep"], theirs=theirs
    )
    assert battle.do("command sweep").data().allowed_orders == {"left": 4}
    assert battle.finish_turn().do("command counter_attack").offered("order") == {"N1"}


def test_the_agents_play_with_dozens_more_of_everything():
    content = {
        "units": {f"ogres {number}": OGRES | {"weapon": "bow"} for number in range(60)},
        "tactics": {f"charge {number}": CHARGE | {"copies": 9} for number in range(33)},
        "commands": {f"sweep {number}": SWEEP | {"second": number % 6} for number in range(24)},
    }
    rules = {"content": content, "card_removal": True, "starting_lore": 30, "south_council": "commander:3"}
    soak(meeplegym.load_game("LoreBattle", **rules), 3000, 0)
    for agent in ("heuristic", "ppo"):
        result = meeplegym.evaluate("LoreBattle", agent, "random", 10, rules=rules, split="validation")
        assert result.win_rate > 0.7
        assert result.summary["stats"]["cards_played"]["mean"] > 1


def test_a_pile_that_runs_out_sells_no_card():
    content = {"tactics": {name: {"copies": int(name == "cold_steel")} for name in TACTICS}}
    ours = {"lore": 9, "tactics": ["cold_steel"]}
    assert Battle(FOOT, FOE, game=field(content=content), ours=ours).order().phase == "draw"
    soak(meeplegym.load_game("LoreBattle", content=content, card_removal=True), 3000, 0)


def test_a_long_or_odd_name_stays_text():
    name = "<b>{0}</b> & `a very long name` that goes on and on and on"
    content = {"tactics": {name: CHARGE}, "terrain": {name: {"symbol": "{", "entering": "free"}}}
    game = field({name: ["m5"]}, content=content)
    view = game.view(Battle(FOOT, FOE, game=game, ours={"lore": 9, "tactics": [name]}).engage().state)
    assert f"play {name} |" in view.text
    assert game.rules_text().count(name) == 2
    assert "<b>" not in view.picture.svg()
    shown = [shape for shape in view.picture.shapes if isinstance(shape, Text) and "<b>" in shape.text]
    assert len(shown) == 2
    assert all(text.width < 170 for text in shown)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"units.light_cavalry.march": 2}, "column 'march': .*nearest valid value is 4"),
        ({"units.crossbowmen.remove": True}, "'the_redoubt', column 'north.units': unknown kind of unit 'crossbowmen'"),
        ({"terrain.open.remove": True}, "every hex that a scenario omits"),
        ({"terrain.woods.symbol": "^"}, "already the symbol of 'woods'"),
        ({"terrain.rampart.entering": "impassable"}, "e6 is a rampart, which no unit can enter"),
        ({"commands": {name: {"copies": 0} for name in CONTENT.built_in[COMMAND_CARDS]}}, "0 cards, and hands need 13"),
        ({"commands.counter_attack.style": "plain", "commands.forward.style": "counter"}, "needs the first card"),
        ({"commands.forward.style": "rolled"}, "sorting is weight"),
        ({"tactics.cold_steel.effects": {"dices": 1}}, "Did you mean 'dice'"),
        ({"tactics.cold_steel.effects": {"reroll": 1}}, "reroll does nothing at the moment 'attack'"),
        ({"tactics.cold_steel.effects": {"extra_attack": 2}}, "on or off"),
        ({"tactics.remounts.effects": {"rally": [1, 0, 1]}}, "1 or more at every level"),
        ({"tactics.remounts.effects": {"rally": 1, "barrage": 1}}, "only one of rally and barrage"),
        ({"tactics.remounts.fight": "melee"}, "no attack at the moment 'command'"),
        ({"tactics.countercharge.fight": "any"}, 'first_strike needs fight = "melee"'),
        ({"tactics": {f"c{number}": CHARGE for number in range(34)}}, "at most 44 different cards: take out 1"),
        ({"tactics": {f"c{number}": CHARGE for number in range(53)}}, "the limit is 96: take out 1"),
    ],
)
def test_a_faulty_pack_is_refused_with_the_cause(content, message):
    with pytest.raises(ValueError, match=message):
        meeplegym.load_game("LoreBattle", content=content)
