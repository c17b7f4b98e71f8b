import pytest

import meeplegym
from tests.envs.games.homm3.fights import Fight, unit
from tests.support import position

ARMIES = [unit("few:griffins", "r1c1")], [unit("few:orcs", "r2c1")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"turn": {"unit": 10}}, "turn.unit must be from 0 to 9"),
        ({"strike": {"die": -2}}, "strike.die must be from -1 to 10"),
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


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"limited": True}, "only a scenario's fights"),
        ({"cards": {"heroes": 1, "casting": {"step": "exchange"}}}, "come before an exchange"),
        ({"cards": {"heroes": 1, "casting": {"step": "aim", "card": "Mephala I", "way": 1}}}, "no second way"),
    ],
)
def test_a_position_that_could_not_play_on_is_refused(edit, message):
    with pytest.raises(ValueError, match=message):
        Fight(*ARMIES, heroes=[{"hand": ["Attack"], "to_pay": 1}], **edit)


def typed(attacker="pack:griffins", guard="vampires", marks=None, bank="crypt", **more):
    game = meeplegym.load_game("CreatureBank")
    attackers = [{"card": attacker, "space": "r1c1", **(marks or {})}, {"card": "few:halberdiers", "space": "r3c1"}]
    state = {"bank": bank, "attackers": attackers, "defenders": [{"card": guard, "space": "r4c0"}], **more}
    return game.view(game.from_json(position("CreatureBank", state)), 0).data


def test_a_position_takes_the_words_of_an_army_and_its_banks_own_guards():
    data = typed()
    assert (data.allies[0].card, data.enemies[0].card) == ("castle_griffins_pack", "bank_crypt_vampires")


@pytest.mark.parametrize("bank", ["crypt", "shipwreck"])
@pytest.mark.parametrize("guard", ["Wraiths", "bank:wraiths"])
def test_a_guard_of_two_banks_is_this_banks(bank, guard):
    assert typed(guard=guard, bank=bank).enemies[0].card == f"bank_{bank}_wraiths"


def test_hp_is_what_a_unit_has_left():
    griffins = typed(marks={"hp": 1}).allies[0]
    assert (griffins.hp, griffins.max_hp) == (1, 4)


def test_the_units_faster_than_the_active_one_have_acted():
    data = typed(active="a2")  # Initiative 4, after the Griffins' 9 and the Vampires' 6
    assert (data.decision, data.active.name) == ("act", "Few Halberdiers")
    assert data.allies[0].activated and data.enemies[0].activated
    data = typed(active="D1")
    assert (data.decision, [one.activated for one in data.allies]) == ("guard", [True, False])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"attacker": "pack:grifins"}, r"attackers\[0\].card: unknown pack unit 'grifins'. Did you mean 'griffins'"),
        ({"attacker": "vampires"}, "few:vampires or pack:vampires or neutral:vampires or bank:vampires"),
        ({"attacker": "castle_grifins_pack"}, "Did you mean 'castle_griffins_pack'"),
        ({"guard": "vampirs"}, "Did you mean 'vampires'"),
        ({"marks": {"hp": 5}}, "hp must be from 1 to 4"),
        ({"marks": {"hp": 1, "damage": 3}}, "give one"),
        ({"active": "A3"}, "Choices: A1, A2, D1"),
        ({"active": "A1", "phase": "moved"}, "give it, or give those"),
    ],
)
def test_a_mistake_names_the_unit_that_was_meant(mistake, message):
    with pytest.raises(ValueError, match=message):
        typed(**mistake)
