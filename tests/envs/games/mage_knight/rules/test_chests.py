import pytest

from meeplegym.envs.games.mage_knight.tables.deck import in_gold
from tests.envs.games.mage_knight.conquests import Conquest, held_chest, hero, total, troop
from tests.support import written

TRAP, WORTH_875 = 0, 4  # rows of the treasures, in a script
CLOSED = {"lid": "closed", "hex": "j8", "facing": "west"}


def holders(at):
    return [chest.holder for chest in at.data.chests]


@pytest.mark.parametrize("card", ["lost_treasure", "treasure_map"])
def test_lost_treasure_puts_a_closed_chest_on_any_terrain(card):
    at = Conquest(phase="draw", terrain={"j8": "deep_water"}).draw(card)
    [chest] = at.do("chest row 8", "chest at j8", "face west").data.chests
    assert (chest.hex, chest.facing, chest.contents, at.data.phase) == ("j8", "west", None, "command")


def test_lost_treasure_does_nothing_when_every_chest_is_used():
    at = Conquest(rules={"chests": 1}, phase="draw", chests=[{"lid": "gone"}]).draw("lost_treasure")
    assert (at.data.phase, at.data.chests) == ("command", [])


def test_the_contents_are_chance_until_the_front_arc_is_touched():
    at = Conquest(W1=troop("zombie", "h8"), chests=[CLOSED]).do("pick W1")
    found = at.chances(lambda state: written(at.game, state)["chests"][0]["treasure"], "step east")
    copies = {"unknown": 2, "250": 1, "450": 1, "625": 1, "875": 1, "1500": 1, "1100": 2, "1200": 3, "1400": 3}
    assert found == pytest.approx({value: count / 15 for value, count in copies.items()}), "a trap leaves no treasure"
    at.do("step east", WORTH_875)
    assert (holders(at), at.data.chests[0].contents.value) == (["W1"], 875)


def test_touching_a_chest_from_behind_opens_nothing():
    at = Conquest(W1=troop("zombie", "l8"), chests=[CLOSED]).do("pick W1", "step west", "face west")
    assert holders(at) == [None]


def test_a_trap_is_removed_and_hurts_nobody():
    at = Conquest(W1=troop("zombie", "h8"), chests=[CLOSED]).do("pick W1", "step east", TRAP)
    assert (at.data.chests, at["W1"].wounds) == ([], 0)


def test_bonuses_are_continual_and_optional():
    at = Conquest(W1=troop("zombie", "h8"), chests=[held_chest("W1"), held_chest("W1", 250)])
    assert (at["W1"].speed, at["W1"].attack, at["W1"].defense) == (3, 10, 13)
    assert at.next_turn().next_turn()["W1"].attack == 10
    assert (at.do("decline bonus chest 1")["W1"].attack, at["W1"].speed) == (9, 3)
    assert at.next_turn().next_turn().do("resume bonus chest 1")["W1"].defense == 13


def test_bonuses_count_in_an_attack():
    chests = [held_chest("W1", 450), held_chest("X1")]
    at = Conquest(W1=troop("zombie", "h8"), X1=troop("liege_knight", "i8", "west"), chests=chests)
    assert at.do("pick W1").needs("attack X1") == (17 + 1) - (9 + 2)


@pytest.mark.parametrize(("value", "gold"), [(875, 9), (250, 3), (350, 4), (449, 4), (450, 5)])
def test_gold_is_the_value_over_100_with_halves_up(value, gold):
    assert in_gold(value) == gold


def test_cashing_875_in_a_town_gives_9_gold_for_no_action():
    at = Conquest(W1=troop("zombie", "h8", fatigue=2), towns=["h8"], chests=[held_chest("W1")], actions=0)
    at.do("cash chest 1")
    assert (at.gold[0], at.data.chests, at["W1"].attack, at.player) == (9, [], 9, 0)


@pytest.mark.parametrize("more", [{}, {"towns": [{"hex": "h8", "walls": "fort"}]}, {"towns": ["h8"], "turn": 1}])
def test_no_cashing_outside_a_town_or_out_of_turn(more):
    assert "cash chest 1" not in Conquest(W1=troop("zombie", "h8"), chests=[held_chest("W1")], **more).legal


def test_a_chest_is_given_to_a_friend_in_contact_with_its_bonuses():
    figures = {"W1": troop("zombie", "h8"), "W2": troop("zombie", "g8"), "W3": troop("imp", "j8")}
    at = Conquest(X1=troop("imp", "h9"), chests=[held_chest("W1")], **figures).do("give chest 1")
    assert at.legal == {"give to W2"}
    at.do("give to W2")
    assert (holders(at), at["W1"].attack, at["W2"].attack, at.data.actions) == (["W2"], 9, 10, 2)
    assert "give chest 1" not in at.legal, "it cannot go straight back"
    assert "give chest 1" not in at.next_turn().legal
    assert "give chest 1" in at.next_turn().legal


def test_a_kill_in_close_combat_takes_the_chest():
    at = Conquest(W1=troop("zombie", "h8"), X1=troop("imp", "i8", "west"), chests=[held_chest("X1")])
    at.do("pick W1", "attack X1", total(6))
    assert (holders(at), at["W1"].attack) == (["W1"], 10)


def test_a_shot_drops_the_chest_for_the_next_to_touch_its_front():
    figures = {"W1": troop("amotep_gunner", "g8"), "W2": troop("zombie", "g9"), "X1": troop("imp", "j8", "west")}
    at = Conquest(chests=[held_chest("X1")], **figures).do("pick W1", "attack X1", total(6))
    [chest] = at.data.chests
    assert (chest.holder, chest.hex, chest.facing, chest.contents.value) == (None, "j8", "west", 875)
    assert holders(at.do("pick W2", "step east")) == [None]
    assert holders(at.do("step north-east")) == ["W2"]


@pytest.mark.parametrize(("fatigue", "roll"), [(1, 3), (0, 2)], ids=["pushing", "a natural 2"])
def test_other_deaths_drop_the_chest(fatigue, roll):
    figures = {"W1": troop("zombie", "h8", wounds=4, fatigue=fatigue), "X1": troop("zombie", "i8", "west")}
    at = Conquest(chests=[held_chest("W1")], **figures).do("pick W1", "attack X1", total(roll))
    assert (at["W1"], holders(at), at.data.chests[0].hex) == (None, [None], "h8")


def test_a_sold_captive_leaves_its_chest_where_its_captor_stands():
    at = Conquest(W1=hero("zenephret", "h8"), X1=troop("imp", captor="W1"), chests=[held_chest("X1")], phase="draw")
    at.draw("sold_into_slavery").do("sell X1")
    assert (at.gold[0], holders(at), at.data.chests[0].hex) == (5, [None], "h8")
