"""Packs of pieces, guardians and treasures."""

import pytest

import meeplegym
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.render.shapes import Text
from tests.envs.games.nerath.scenes import Table, camp, delve

GIANT = {"monster": {"remove": True}, "Frost Giant": {"cost": 2, "die": 20, "attacking_dice": 2, "land_bag": 20}}
ODD = "7 <b>Dwarves</b>, {0} & " + "very " * 7 + "old"
MIMIC = {"dice": 2, "die": 12, "armor": 7}


def guardians(**rows):
    return {"content": {"guardians": rows}}


def treasures(**rows):
    return {"content": {"treasures": rows}}


def pieces(**rows):
    return {"content": {"pieces": rows}}


def views(game, agent):
    return [game.view(state) for state, action, _ in moves_of(game, agent, seed=0, episode=0) if action is not None]


def test_a_new_piece_takes_the_place_of_a_removed_one():
    rules = pieces(**GIANT) | {"attacker": "frost giants", "defender": "fighter", "retreat": "loss"}
    hits = 1 - (1 / 4) ** 2
    duel = hits / 2 / (1 - (1 - hits) / 2)
    assert meeplegym.solve("NerathBattle", rules=rules).win_probability == pytest.approx(duel)
    with pytest.raises(ValueError, match="unknown piece 'monster'"):
        meeplegym.load_game("NerathBattle", **rules | {"defender": "monster"})


@pytest.mark.parametrize("agent", ["heuristic", "ppo"])
def test_a_new_piece_is_dealt_bought_and_shown(agent):
    game = meeplegym.load_game("NerathBattle", ground="land", **pieces(**GIANT))
    assert "frost giant (2 gold, d20, two dice when attacking; on land)" in game.rules_text()
    seen = views(game, agent)
    assert "buy frost giant" in [action.name for action in seen[0].legal]
    assert "frost giant" in [shape.text for shape in seen[0].picture.shapes if isinstance(shape, Text)]
    assert not any("monster" in view.text for view in seen)


def test_a_new_durable_piece_is_wounded_under_its_own_name():
    rules = pieces(dragon={"remove": True}, monster={"remove": True}, roc={"cost": 4, "die": 8, "durable": True})
    assert Table("NerathBattle", rules, attacker="roc", defender="rogue").roll().roll(0).roll(1)["attacker"] == "roc W1"


def test_a_hero_s_figures_reach_the_camp_and_the_rules_text():
    rules = pieces(rogue={"cost": 4, "die": 12})
    assert "recruit rogue" not in camp(rules, gold=3).legal
    assert camp(rules, ready="rogue, rogue L4").data.ready[1].dice == [20]
    assert "A rogue's die is a d12, d20, d20 or d20" in meeplegym.load_game("NerathDelve", **rules).rules_text()


def test_a_new_guardian_is_drawn_and_fought_and_its_name_stays_text():
    rules = guardians(**{ODD: MIMIC | {"copies": 10}})
    drawn = camp(rules, stage="reveal", party="fighter").odds(lambda after: after["guards"][0]["kind"])
    assert drawn[ODD] == pytest.approx(10 / 40)
    game = meeplegym.load_game("NerathDelve", party="3 fighter L4", guardians="1 " + ODD.replace(",", ""), **rules)
    view = views(meeplegym.load_game("NerathDelve", **game.rules.model_dump()), "heuristic")[0]
    assert ODD.lower() in view.text
    assert all(shape.x + shape.width <= view.picture.width for shape in view.picture.shapes if isinstance(shape, Text))


def test_a_treasure_may_give_priests_first_strike_and_a_healer_still_does_not_attack():
    rules = treasures(censer={"points": 1, "effect": "first_strike", "hero": "priest"}) | {"traps": False}
    table = delve("fighter L2 W1, 2 priest", ["troll"], rules, treasures={"censer": 1}).roll()
    table.do("heal with priest L1").do("attack").roll(0)
    assert table.odds(lambda after: after["guards"][0]["dice"]) == pytest.approx({4: 5 / 8, 3: 3 / 8})


def test_a_treasure_may_free_several_heroes():
    rules = treasures(chapel={"points": 0, "effect": "hero", "hero": "priest", "amount": 3})
    table = camp(rules, stage="treasure", treasures_due=1, ready="4 wizard").roll(12)
    assert table["spent"] == "2 priest L1"


def test_a_treasure_keeps_its_place_in_the_observation_and_a_new_one_takes_a_free_place():
    rules = treasures(coin_hoard={"remove": True}, **{name: {"points": 1, "effect": "gold"} for name in "ab"})
    table = camp(rules, treasures={"lost_crown": 1, "a": 1, "b": 1})
    held = table.game.observe(table.state, 0)[table.game.observation_layout["treasures"].slice][:12]
    assert (list(held), table.data.points) == ([1, *[0] * 10, 1], 5)


@pytest.mark.parametrize("agent", ["heuristic", "ppo"])
def test_dozens_of_guardians_and_treasures_play(agent):
    content = {
        "guardians": {f"mimic {number}": MIMIC | {"copies": 30} for number in range(44)},
        "treasures": {f"gem {number}": {"points": 10, "effect": "gold", "copies": 30} for number in range(48)},
    }
    game = meeplegym.load_game("NerathDelve", content=content, target=200, rounds=30)
    last = views(game, agent)[-1]
    assert last.data.points > 127 and "gem " in last.text and "mimic " in last.text
    assert any("more kinds" in shape.text for shape in last.picture.shapes if isinstance(shape, Text))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (pieces(giant={"cost": 2, "die": 8}), "the limit is 11: take out 1"),
        (pieces(castle={"remove": True}, giant={"cost": 2, "die": 8}), "remove one of footsoldier, siege_engine"),
        (pieces(monster={"remove": True}, roc={"cost": 2, "die": 8, "durable": True}), "remove the dragon"),
        (pieces(monster={"remove": True}, **{"T-34": {"cost": 2, "die": 8}}), "only letters"),
        (pieces(monster={"durable": True}), "only the dragon"),
        (pieces(priest={"remove": True}), "the priest has rules of its own"),
        (pieces(wizard={"die": 6}), "nearest valid value is 8"),
        (pieces(monster={"die": 13}), "nearest valid value is 12"),
        (pieces(fighter={"sea_dice": 2}), "a hero rolls one die"),
        (pieces(castle={"land_bag": 2}), "the limit is 1"),
        (pieces(warship={"at_sea": "attacker"}, storm_elemental={"at_sea": "neither"}), "for the defender at sea"),
        (guardians(**{"Face Down": MIMIC}), "means something else"),
        (guardians(**{"2d8": MIMIC}), "means something else"),
        (guardians(living_statue={"copies": 0}, walking_fortress={"copies": 0}, gnoll_warband={"copies": 0}), "15 tok"),
        (guardians(**{f"mimic {number}": MIMIC for number in range(45)}), "the limit is 60"),
        (treasures(ember_wand={"amount": 5}), "come to 15 for 'wand', and the limit is 12"),
    ],
)
def test_a_pack_s_mistakes_name_their_cause(rules, message):
    with pytest.raises(ValueError, match=message):
        meeplegym.load_game("NerathDelve", **rules)


def test_a_budget_must_buy_one_of_the_pack_s_pieces():
    with pytest.raises(ValueError, match=r"2 gold at sea: .* at least 3"):
        meeplegym.load_game("NerathBattle", budget=2, **pieces(warship={"cost": 4}))
