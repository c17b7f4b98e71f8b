"""The log tells of each public change."""

import pytest

from meeplegym.factories import Env
from tests.envs.games.city_of_kings.scenes import ENDLESS, OPEN, RANGED, creature, neoba, rapuil
from tests.support import position


def log(game, hero, action, **state):
    env = Env(game, story=ENDLESS)
    env.reset(seed=0, options={"position": position(game, {"map": OPEN, "heroes": [hero], **state})})
    env.step(env.view().action_id(action))
    return [event.text for event in env.view().events]


@pytest.mark.parametrize(
    ("hero", "action", "state", "told"),
    [
        (neoba(skill_tokens=1), "learn lava_net", {}, "Neoba learns lava net."),
        (neoba("r2c2", "icicle", skill_tokens=1), "reset", {}, "Neoba resets his skills. Skill tokens to place: 2."),
        (neoba(stat_points=1), "raise worker_move", {}, "Neoba raises worker move by one box. It is 2."),
        (neoba("r4c0"), "buy sword", {"barn": {"ore": 2, "wood": 1}}, "Neoba buys the sword: attack 3."),
        (neoba("r4c0"), "buy sword", {"barn": {"ore": 2, "wood": 1}}, "The Old Barn pays 2 ore."),
        (neoba(worker={"tile": "r4c1", "cargo": {"fish": 3}}), "worker r4c0", {}, "The Old Barn receives 3 fish."),
        (neoba("r4c1", poison="weak"), "move r4c0", {}, "Neoba is cured of poison."),
        (neoba(), "attack 3", {"creatures": [creature("r2c2", damage=2)]}, "The party's experience is 1."),
        (neoba(), "end turn", {"creatures": [creature("r0c0", bar=RANGED, damage=3)]}, "Creature 3 heals 1."),
        (neoba(), "end turn", {"creatures": [creature("r0c0", idle=True)]}, "Creature 3 sits out its activation."),
        (neoba(), "end turn", {"time": "evening"}, "Midnight clears the map of fire, frost and poison."),
    ],
)
def test_neobas_log(hero, action, state, told):
    assert told in log("Neoba", hero, action, **state)


def test_rapuils_log_follows_the_charge_slots():
    assert "Chelon's Charge slots gain 1 shield." in log("Rapuil", rapuil("r2c2", "shell_up"), "use shell_up")
    charged = {"chelon": {"charges": {"attack": 2}}, "creatures": [creature("r2c2")]}
    assert log("Rapuil", rapuil(), "spend attack", **charged) == ["Rapuil spends one attack token."]
