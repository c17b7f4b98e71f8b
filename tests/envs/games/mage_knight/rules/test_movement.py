"""Actions, pushing, terrain, breaking away and columns. Three inches make a hex, rounded up."""

import pytest

from tests.envs.games.mage_knight.conquests import Conquest, die, hero, troop


def order(**given):
    return Conquest(**given).do("pick W1")


def reach(figure, **terrain):
    """Where it ends, walking east from d8 for as long as it may."""
    at = order(W1=troop(figure, "d8"), terrain=terrain)
    while "step east" in at.legal:
        at.do("step east")
    return at["W1"].hex


@pytest.mark.parametrize(
    ("figure", "terrain", "end"),
    [
        ("zombie", {}, "f8"),
        ("slasher", {}, "g8"),
        ("standard_bearer", {}, "h8"),
        ("standard_bearer", {"e8": "hindering"}, "e8"),
        ("standard_bearer", {"e8": "shallow_water"}, "e8"),
        ("standard_bearer", {"d8": "hindering"}, "f8"),
        ("standard_bearer", {"e8": "elevated"}, "e8"),
        ("standard_bearer", {"d8": "elevated", "e8": "elevated"}, "f8"),
        ("standard_bearer", {"f8": "deep_water"}, "e8"),
        ("standard_bearer", {"f8": "blocking"}, "e8"),
        ("deep_spawn", {"e8": "shallow_water", "f8": "deep_water"}, "g8"),
        ("imp", {"e8": "hindering", "f8": "blocking"}, "g8"),
        ("imp", {"g8": "deep_water"}, "f8"),
    ],
)
def test_speed_and_terrain(figure, terrain, end):
    assert reach(figure, **terrain) == end


def test_only_a_flier_crosses_another_warrior():
    assert "step east" not in order(W1=troop("zombie", "h8"), W2=troop("zombie", "i8")).legal
    assert order(W1=troop("imp", "h8"), W2=troop("zombie", "i8")).do("step east")["W1"].hex == "j8"


def test_each_warrior_has_one_of_the_turns_actions():
    at = order(W1=troop("zombie", "h8"), W2=troop("zombie", "j8")).do("face west")
    assert at.legal == {"end turn", "pick W2", "pick W10"}
    assert at.do("pick W2", "face west").legal == {"end turn"}


def test_actions_per_turn_is_a_parameter():
    assert Conquest(rules={"actions": 5}).next_turn().data.actions == 5


def test_a_second_turn_running_costs_a_click_and_a_third_is_forbidden():
    at = order(W1=troop("zombie", "h8")).do("face west").next_turn().next_turn()
    assert at["W1"].wounds == 0
    assert at.do("pick W1", "face east")["W1"].wounds == 1
    assert "pick W1" not in at.next_turn().next_turn().legal
    assert at.next_turn().next_turn().do("pick W1", "face west")["W1"].wounds == 1


@pytest.mark.parametrize(
    ("figure", "face", "end"), [("zombie", 3, "h8"), ("zombie", 4, "g8"), ("imp", 1, "h8"), ("imp", 2, "g8")]
)
def test_breaking_away(figure, face, end):
    at = order(W1=troop(figure, "h8"), X1=troop("zombie", "i8")).do("step west", die(face))
    assert (at["W1"].hex, "step west" in at.legal, "face west" in at.legal) == (end, end == "g8", True)


def test_an_enemy_that_is_reached_may_turn_to_face():
    at = order(W1=troop("zombie", "g8"), X1=troop("zombie", "i8")).do("step east", "face east")
    assert (at.player, at.legal) == (1, {"decline", "face west", "face south-west", "face north-west"})
    at.do("face west")
    assert (at["X1"].facing, at["X1"].fatigue, at.player) == ("west", 0, 0)


def test_sneak_attack_allows_no_free_turn():
    assert order(W1=hero("zenephret", "g8"), X1=troop("zombie", "i8")).do("step east", "face east").player == 0


@pytest.mark.parametrize(("reply", "wounds"), [("face west", 1), ("decline", 0)])
def test_a_pole_arm_strikes_whoever_ends_in_front(reply, wounds):
    at = order(W1=troop("zombie", "g8"), X1=troop("royal_pikeman", "i8")).do("step east", "face east", reply)
    assert at["W1"].wounds == wounds


@pytest.mark.parametrize(("enemy", "wounds"), [("zombie", 1), ("royal_pikeman", 0)])
def test_a_ram_lands_unless_a_pole_arm_ends_the_action(enemy, wounds):
    at = order(W1=hero("kamune_the_mighty", "g8", level=5), X1=troop(enemy, "i8", "west"))
    assert at.do("step east", "face east")["X1"].wounds == wounds


def test_turning_on_the_spot_rams_nobody():
    at = order(W1=hero("kamune_the_mighty", "h8", level=5), X1=troop("zombie", "i8", "west"))
    assert at.do("face east")["X1"].wounds == 0


def test_the_demoralized_keep_away_from_enemies():
    legal = order(W1=troop("goblin_volunteer", "g8"), X1=troop("zombie", "i8")).legal
    assert "step west" in legal and "step east" not in legal


def test_quickness_moves_without_an_action_but_tires():
    at = order(W1=troop("shade", "h8", fatigue=1), actions=0).do("step east", "face east")
    assert (at["W1"].hex, at["W1"].wounds, at.data.actions) == ("i8", 1, 0)


def test_nimble_turns_for_free():
    at = order(W1=hero("serillia_silverblade", "h8"), X1=troop("zombie", "g8")).do("face west")
    assert at.data.actions == 2 and "attack X1" in at.legal


@pytest.mark.parametrize(
    ("leader", "follower", "steps"), [("nightstalker", "zombie", 2), ("royal_pikeman", "standard_bearer", 4)]
)
def test_a_column_has_the_slowest_speed_or_a_forced_marchs(leader, follower, steps):
    at = order(W1=troop(leader, "h8"), W2=troop(follower, "g8")).do("join W2", "step east")
    assert (at.data.pending.steps + 1, at["W1"].hex, at["W2"].hex) == (steps, "i8", "h8")
    assert (at.do("face east").data.actions, at["W2"].fatigue) == (1, 1)


def test_mage_spawn_form_no_formations():
    assert "join W2" not in order(W1=troop("werewolf", "h8"), W2=troop("deep_spawn", "g8")).legal
