"""The data that Python agents are given."""

from collections import defaultdict

from tests.envs.games.battlelore.battles import Battle, views_of_a_battle


def _note_types(value, types):
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        if key and item is not None:
            types[key].add(type(item).__name__)
        if isinstance(item, dict | list):
            _note_types(item, types)


def test_a_key_has_one_type_everywhere():
    types = defaultdict(set)
    for view in views_of_a_battle(0, starting_lore=30, council_levels=12):
        _note_types([view.data, *(action.arguments for action in view.legal)], types)
    assert types["unit"] == types["target"] == types["attacker"] == {"Data"}
    # The field's terrain by hex, beside a place's own, is documented.
    assert {key for key, seen in types.items() if len(seen) > 1} == {"terrain"}


def test_the_acting_unit_is_the_one_in_its_army():
    battle = Battle("medium_infantry g4", "medium_infantry g5").order("S1")
    assert battle.data().unit == battle.unit("S1")
