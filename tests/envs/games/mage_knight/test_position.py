"""Positions that were written or edited by hand."""

import pytest

from tests.envs.games.mage_knight.conquests import Conquest, troop


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"W1": troop("lord_oren", "h8", level=1)}, "only as captains"),
        ({"W1": troop("imp", "h8", wounds=2)}, "off its dial"),
        ({"W1": troop("imp", "h8"), "X1": troop("imp", "h8")}, "share a hex"),
        ({"W1": troop("imp", "h1")}, "off the board"),
        ({"Y1": troop("imp", "h8")}, "not playing"),
        ({"W1": troop("imp", captor="X3")}, "free enemy"),
        ({"W1": troop("impp", "h8")}, "Did you mean 'imp'"),
        ({"chests": [{"lid": "open", "holder": "W1", "treasure": "875"}]}, "holder is missing"),
        ({"phase": "order"}, "acting warriors"),
        ({"discards": {"level_up": 2}}, "than the deck holds"),
        ({"W1": troop("imp", "h8", fatigue=3)}, "fatigue must be .*0 to 2"),
        ({"W1": troop("imp", "h8", fatigue=2), "phase": "move", "pending": {"warrior": "W1"}}, "third turn"),
        ({"turn": 2}, "turn must be .*0 to 1"),
        ({"round": 31}, "round must be .*0 to 30"),
        ({"gold": [-1]}, "gold.* must be .*0 to 9,?999"),
        ({"pending": {"settlement": 7}}, "settlement must be .*0 to 6"),
    ],
)
def test_a_faulty_position_is_refused(given, complaint):
    with pytest.raises(ValueError, match=complaint):
        Conquest(**given)
