"""The log tells of every public change."""

from meeplegym.factories import Env
from tests.envs.games.battlelore.battles import Battle, field, views_of_a_battle


def told(battle, *actions):
    """The log of the last of these actions."""
    env = Env(battle.game, opponent="self", render_mode="ansi")
    env.reset(seed=0, options={"position": battle.game.to_json(battle.state)})
    for action in actions:
        env.step(env.view().action_id(action))
    return [event.text for event in env.view().events]


def test_units_that_are_left_out_are_named():
    battle = Battle("medium_infantry f4, medium_infantry g4, medium_infantry a1", "medium_infantry g5")
    orders = ("command forward", "order S1", "order S2", "end orders")
    assert told(battle, *orders) == ["Left without an order: S3."]
    assert told(battle, *orders, "end movement") == ["Left unmoved: S1, S2."]
    assert told(battle, *orders, "select S2", "stay") == ["Left unmoved: S2."]
    assert "Left out of the fighting: S1, S2." in told(battle, *orders, "end movement", "end fighting")


def test_a_gun_that_moves_onto_an_objective_tells_all_that_follows():
    battle = Battle("heavy_artillery g4", "medium_infantry a9", game=field(objectives=["g5"]))
    log = told(battle, "command forward", "order S1", "move to g5")
    assert "S1 cannot fight in this turn." in log
    assert "S1 is setting up until the end of its side's next turn." in log
    assert "The south now has 1 of 4 banners." in log


def test_lore_that_is_taken_is_told_as_a_loss_too():
    ours = {"lore": 1, "tactics": ["spy_in_the_camp"]}
    battle = Battle("medium_infantry g4", "medium_infantry g9", ours=ours, theirs={"lore": 5})
    assert "The north loses 2 lore." in told(battle, "play spy_in_the_camp")


def test_hands_lore_and_banners_can_be_followed_from_the_log_alone():
    lore, banners, hands = {"south": 9, "north": 9}, {"south": 0, "north": 0}, {"south": 0, "north": 0}
    for view in views_of_a_battle(
        1, "heuristic", scenario="river_crossing", starting_lore=9, council_levels=12, seat=0
    ):
        for event in view.events:
            gain = {"lore": event.get("amount"), "lore_lost": -event.get("amount", 0)}.get(event.kind, 0)
            if "side" in event:
                lore[event.side] += gain - event.get("cost", 0)
                banners[event.side] = event.get("banners", banners[event.side])
                drawn = {"draw": 1, "unseen_draw": 1, "discard": -1}.get(event.kind, 0)
                hands[event.side] += drawn * (event.get("deck") == "tactic") - (event.kind == "tactic")
        for side in (view.data.own, view.data.enemy):
            assert (lore[side.side], banners[side.side], hands[side.side]) == (
                side.lore,
                side.banners,
                side.tactic_count,
            )
    assert max(banners.values()) > 1
