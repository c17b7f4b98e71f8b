"""Packs in the scenarios: what is added is seen in play, and what cannot be played is refused."""

import re

import pytest

import meeplegym
from tests.envs.games.homm3.adventure.adventures import BREAKOUT, ISLAND, SWAMPLAND, Adventure, before, means

VISIT = "step A.ne"
RING = {"e": "empty", "se": "windmill", "sw": "temple", "w": "empty", "nw": "empty", "ne": "blocked"}
FIGURES = {"type": "ground", "attack": 3, "defense": 1, "hp": 4, "initiative": 5, "gold": 2}


def far_tiles(count):
    return {f"X{number}": {"kind": "far", "c": "gold_mine:2", **RING} for number in range(count)}


def monks():
    unit = {"creature": "monks", "name": "Monks <b>", "group": "castle", "tier": "bronze", **FIGURES}
    return {f"castle_monks_{side}": {"side": side, **unit} for side in ("few", "pack")}


def removed(*keys):
    return {key: {"remove": True} for key in keys}


def plays(name, content, agent="heuristic", episodes=8):
    result = meeplegym.evaluate(name, agent, "self", episodes, workers=1, rules={"content": content})
    return result.errors == result.truncated == 0


def test_a_new_tile_is_dealt_like_the_others():
    game = Adventure(BREAKOUT, rules={"content": {"tiles": far_tiles(1)}}, agenda=[{"do": "reveal", "tile": "D"}])
    odds = game.chances(lambda state: game.game.view(state, 0).data.tiles[3].face)
    assert odds == pytest.approx(dict.fromkeys([*(f"F{number}" for number in range(1, 10)), "X0"], 1 / 10))


def test_forty_more_tiles_are_dealt_fairly_on_a_large_map():
    spots = [(2 * across - down, across + 3 * down) for across in range(4) for down in range(4)]
    layout = ", ".join(["start -2 -1 e", *(f"far {q} {r}" for q, r in spots)])
    content = {"tiles": far_tiles(40), "maps": {"wide": {"scenario": "island_of_fire", "layout": layout}}}
    game = Adventure(rules={"content": content}, agenda=[{"do": "reveal", "tile": "B"}])
    assert [odds for odds, _ in game.game.outcomes(game.state)] == pytest.approx([1 / 49] * 49)
    assert game.data.progress.needed == 16 and plays(ISLAND, content)


def test_a_unit_takes_the_place_of_one_that_is_removed():
    content = {"units": monks() | removed("castle_marksmen_few", "castle_marksmen_pack")}
    game = Adventure(rules={"content": content})
    assert game.you.army == ["Few Halberdiers", "Few Griffins", "Few Monks <b>"]
    assert "Monks &lt;b&gt;" in game.game.view(game.state).picture.svg()
    assert plays(ISLAND, content) and plays(SWAMPLAND, content, "ppo", 2)


def test_a_new_neutral_guards_a_field():
    yeti = {"creature": "yetis", "name": "Yetis", "side": "neutral", "tier": "bronze", "copies": 4, **FIGURES}
    game = before("windmill", marks={"guard": 1}, rules={"content": {"units": {"yetis": yeti}}, "combat": "play"})
    assert game.written["neutrals"][0]["cards"].count("yetis") == 4
    game.edit(lambda state: state["neutrals"][0].update(cards=["yetis"]))
    game.do(VISIT, "deploy r0c0", "deploy r0c1").act("deploy r0c2").act()
    assert [unit.name for unit in game.data.fight.enemies] == ["Neutral Yetis"]


def test_a_new_paragraph_is_told_and_pays():
    story = {
        "1": {"scene": "A ferry waits {here}.", "choices": [{"say": "cross", "do": "gold:-2; run:30"}]},
        "30": {"do": "valuables:3; gain:Speculum; unit:neutral_boars"},
    }
    game = before("water_wheel", rules={"content": {"story": story}}).act(VISIT)
    assert game.data.prompt == "Paragraph 1: A ferry waits {here}."
    game.do("cross")
    assert (game.you.resources, game.hand, game.you.army[3:]) == (means(8, 4, 3), ["Speculum"], ["Neutral Boars"])


def test_a_new_bank_lies_on_the_island_and_pays_its_loot():
    guard = {"creature": "rats", "name": "Rats", "side": "bank", "group": "cellar", "tier": "none", "copies": 4}
    content = {
        "banks": {"cellar": {"pile": "far", "budget": 9, "reward": {"materials": 7}}},
        "units": {"rats": guard | FIGURES},
        "scenarios": {"island_of_fire": {"far_bank": "cellar"}},
    }
    game = Adventure(rules={"content": content}, agenda=[{"do": "reveal", "tile": "B"}]).go_on().do("turn 0")
    assert [field.bank for field in game.data.fields if field.bank] == ["cellar"]
    game = before("bank", marks={"bank": "cellar"}, rules={"content": content, "combat": "play"})
    assert game.do(VISIT).decide_fight(0).you.resources == means(10, 11)
    assert re.search(r"Cellar: 4 Rats 3/1/4/5 \(ground.*; \+7 materials\.", game.game.rules_text())


def test_a_scenarios_figures_and_prices_are_cells():
    cells = {"content.scenarios.tentacle_swampland.rounds": 3, "content.buildings.castle/citadel.gold": 1}
    game = Adventure(SWAMPLAND, rules=cells, round=3, you={"resources": means(1, 5, 1)})
    assert "round 3 ends in a draw" in game.game.rules_text()
    assert game.do("build citadel").end_round().returns == [0, 0]


def test_with_no_bank_token_left_none_is_offered():
    near = ("griffin_conservatory", "derelict_ship", "pyramid", "naga_bank", "cyclops_stockpile", "dragon_utopia")
    content = {"banks": {name: {"pile": "far"} for name in near}}
    game = Adventure(SWAMPLAND, rules={"content": content}, agenda=[{"do": "reveal", "tile": "G"}]).go_on()
    assert game.do(min(game.legal)).data.decision == "turn"


def test_extreme_figures_stay_within_the_state():
    rich = {"type": "ground", "attack": 0, "defense": 20, "gold": 0, "abilities": "map_income:gold:9"}
    content = {
        "units": {f"castle_{name}_few": rich for name in ("halberdiers", "marksmen", "griffins")},
        "scripts": {"resource": {"do": "; ".join(["move:9"] * 6 + ["settle:gold"])}, "windmill": {"do": ""}},
    }
    game = before("resource", rules={"content": content}).do(VISIT)
    assert (game.you.moves, game.you.income.gold) == (30, 10)
    assert plays(BREAKOUT, content)


CHAIN = {f"step_{number}": {"do": f"run:step_{number + 1}; gold:1; gold:1"} for number in range(6)} | {"step_6": {}}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ({"units": monks()}, "castle has 8 units.* `recruit` actions for 7: remove the Few and the Pack of 1"),
        ({"units": removed("castle_griffins_few", "castle_griffins_pack")}, "castle needs 3 bronze units"),
        ({"units": removed("stronghold_orcs_few", "stronghold_orcs_pack")}, "column 'garrison': unknown unit"),
        ({"tiles": far_tiles(41)}, "63 rows .* the limit is 62"),
        ({"tiles": {"F1": {"c": "blocked"}}}, "one blocked field"),
        ({"tiles": {"F1": {"c": "gold_min:2"}}}, "column 'c': .*Did you mean 'gold_mine'"),
        ({"tiles": {"F1": {"c": "gold_mine:6"}}}, "from 1 to 5"),
        ({"tiles": removed("S3")}, "castle needs a starting tile"),
        ({"tiles": removed("N7")}, "5 near tiles, and only 4 can be dealt"),
        ({"tiles": removed("F5")}, "far_least is 1, and 0 of far_wanted"),
        ({"buildings": removed("castle/citadel")}, "castle needs its citadel"),
        ({"maps": {"island_of_fire": {"without": ["N77"]}}}, "Did you mean 'N7'"),
        ({"maps": removed("barbarian_breakout_3")}, "needs a map with 3 starting tiles"),
        ({"banks": removed("pyramid")}, "column 'near_banks': unknown bank 'pyramid'"),
        ({"banks": {"shipwreck": {"per_stack": {"artifact_cards": 2}}}}, "cannot pay its loot .* from 1 to 5"),
        ({"scripts": {"temple": {"do": "moral:1"}}}, "Did you mean 'morale'"),
        ({"scripts": {"temple": {"do": "begin_round"}}}, "unknown step"),
        ({"scripts": {"temple": {"do": "search:spells"}}}, "as search:DECK:CARDS"),
        ({"scripts": {"temple": {"do": "look:spells:2"}}}, "look and keep_card go together"),
        ({"scripts": {"temple": {"do": "unit:neutral_boars:1"}}}, "only a bank's unit can be Stacked"),
        ({"scripts": {"temple": {"do": "roll:windmill:1"}}}, "a die has choices"),
        ({"scripts": {"temple": {"do": "run:stables"}, "stables": {"do": "run:temple"}}}, "leads back to itself"),
        ({"scripts": {"trades": {"optional": False}}}, "leads back to itself"),
        ({"scripts": CHAIN}, "10 waiting at once"),
        ({"scripts": {"crypt": {"do": "gold:1"}}}, "'crypt' cannot name a script"),
        ({"scripts": removed("treasure_die")}, "the rules use 'treasure_die'"),
    ],
)
def test_a_pack_that_could_not_be_played_is_refused(content, complaint):
    with pytest.raises(ValueError, match=complaint):
        meeplegym.load_game(ISLAND, content=content)
