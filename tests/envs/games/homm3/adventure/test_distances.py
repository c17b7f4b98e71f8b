"""The hero is on A.c, at level 1. A.w and A.ne each touch a hidden tile; A.nw is blocked, and the rest are sealed."""

from tests.envs.games.homm3.adventure.adventures import before

SIDES = ("e", "se", "sw", "w", "nw", "ne")


def beyond(adventure):
    block = adventure.game.observation_layout["neighbours"]
    rows = adventure.game.observe(adventure.state, 0)[block.slice].reshape(block.shape)
    return {
        side: {
            label.rpartition(".")[2]: float(value)
            for label, value in zip(block.labels, row, strict=True)
            if label.startswith("beyond") and value
        }
        for side, row in zip(SIDES, rows, strict=True)
    }


def test_each_side_shows_what_the_shortest_ways_across_it_lead_to():
    assert beyond(before("water_wheel")) == {
        "e": {"visit": 1},
        "se": {},
        "sw": {"equal_guards": 1},
        "w": {"equal_guards": 1, "hidden_tile": 1 / 2},
        "nw": {},
        "ne": {"visit": 1, "hidden_tile": 1 / 2},
    }


def test_higher_guards_hide_what_is_behind_them():
    assert beyond(before("treasure", marks={"guard": 3}))["ne"] == {"higher_guards": 1}


def test_a_used_field_is_only_a_way_through():
    assert beyond(before("water_wheel", marks={"used": True}))["ne"] == {"hidden_tile": 1 / 2}


def test_a_hero_without_movement_looks_nowhere():
    assert not any(beyond(before("water_wheel", you={"moves": 0})).values())
