import pytest

from tests.envs.games.homm3.fights import Fight, unit

ARMIES = [unit("few:griffins", "r1c1")], [unit("few:orcs", "r2c1")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"turn": {"unit": 10}}, "turn.unit must be from 0 to 9"),
        ({"strike": {"die": 3}}, "strike.die must be from -1 to 2"),
        ({"quiet_rounds": 6}, "quiet_rounds must be from 0 to 5"),
        ({"worth_lost": [-1]}, "worth_lost.0. must be from 0 to 5,000"),
        ({"heroes": [{"morale": 2}]}, "morale must be from -1 to 1"),
    ],
)
def test_a_field_outside_its_range_is_named(edit, message):
    with pytest.raises(ValueError, match=message):
        Fight(*ARMIES, **edit)


def test_a_strike_that_waits_for_a_hero_needs_its_active_unit():
    with pytest.raises(ValueError, match="the active unit must be on the board"):
        Fight(*ARMIES, phase="roll", strike={"target": 5}, heroes=[{}], turn={"unit": 9})
