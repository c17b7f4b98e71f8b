"""Each house rule's switch, and the armies, guardians and positions that users write."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import meeplegym
from meeplegym.envs.games.nerath.parameters.notation import army_text, read_army
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS
from tests.envs.games.nerath.scenes import Table, camp, delve

PACK = meeplegym.load_game("NerathBattle").rules.content
PARTY = "fighter L3, wizard L3, rogue L3, priest L3"


def effects(**rules):
    """What each house rule shows, seen from outside."""
    game = meeplegym.load_game("NerathDelve", heroes=PARTY, gold=10, **rules)
    view = game.view(game.initial(0))
    troops, legal = {troop.piece: troop for troop in view.data.ready}, {action.name for action in view.legal}

    def shown(piece, figure):
        return troops[piece][figure] if piece in troops else None

    def outcomes(party, guard="ogre", **state):
        try:
            return len(delve(party, [guard], rules, **state).odds(str))
        except ValueError:
            return 0

    def may_heal():
        try:
            return "attack" in delve("fighter L2 W1, priest", ["ogre"], rules, phase="press").do("press").legal
        except ValueError:
            return False

    def trapped(party):
        return delve(party, ["ogre"], rules).odds(lambda after: after["stage"]).get("camp", 0)

    slain = {"kind": "troll", "dice": 0}
    return {
        "levels": shown("fighter", "level") == 3,
        "rogues": "recruit rogue" in legal,
        "priests": "recruit priest" in legal,
        "swaps": any(name.startswith("swap") for name in legal),
        "hero_limit": "recruit fighter" not in camp(rules, ready="6 fighter", gold=2).legal,
        "fighter_health": shown("fighter", "hp") == 3,
        "wizard_dice": shown("wizard", "dice") == [10, 6, 6],
        "rogue_dice": shown("rogue", "dice") == [12],
        "priest_healing": may_heal(),
        "traps": trapped("fighter") > 0,
        "disarm_traps": "rogue" in troops and trapped("rogue") < trapped("fighter"),
        "open_locks": outcomes("rogue", slain, stage="search", phase="over", result="won") == 2,
    }


NEEDS_IT = {
    "levels": {"fighter_health", "wizard_dice", "rogue_dice", "priest_healing"},
    "rogues": {"rogue_dice", "disarm_traps", "open_locks"},
    "priests": {"priest_healing"},
    "fighter_health": {"priest_healing"},
    "traps": {"disarm_traps"},
}
SWITCHES = [name for name, value in meeplegym.load_game("NerathDelve").rules if value is True and name != "house_rules"]


def test_all_the_house_rules_are_on_by_default_and_one_switch_gives_the_base_game():
    assert effects() == dict.fromkeys(SWITCHES, True)
    assert effects(house_rules=False) == effects(**dict.fromkeys(SWITCHES, False)) == dict.fromkeys(SWITCHES, False)


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_switch_removes_its_rule_and_what_rests_on_it_and_no_more(switch):
    assert {name for name, on in effects(**{switch: False}).items() if not on} == {switch, *NEEDS_IT.get(switch, ())}


def test_without_levels_nobody_gains_one():
    state = {"stage": "search", "phase": "over", "result": "won"}
    assert delve("fighter", [{"kind": "lich", "dice": 0}], {"levels": False}, **state).roll()["spent"] == "fighter L1"


def test_the_base_game_fields_listed_heroes_as_plain_fighters_and_wizards():
    game = meeplegym.load_game("NerathBattle", attacker=PARTY, ground="land", house_rules=False, market_percent=0)
    view = game.view(game.initial(0))
    assert [(troop.count, troop.name) for troop in view.data.enemy.troops] == [(2, "fighter L1"), (2, "wizard L1")]
    assert {action.troop.name for action in view.legal if action.troop.piece in PARTY} == {"fighter L1", "wizard L1"}


@pytest.mark.parametrize(
    "party",
    [
        "2 fighter L3, priest",
        "Cleric + 2x Fighters level 3",
        " fighter_l3;priest;FIGHTER L3, 0 rogues,\n",
        ["priest", "2 fighters L3"],
        {"fighter L3": 2, "priest": 1},
    ],
)
def test_a_party_may_be_written_in_many_ways(party):
    assert meeplegym.load_game("NerathDelve", party=party).rules.party == "2 fighter L3, priest"


def test_level_applies_to_heroes_who_are_given_none():
    game = meeplegym.load_game("NerathDelve", heroes="fighter L1, rogue", level=4)
    assert [troop.name for troop in game.view(game.initial(0)).data.ready] == ["fighter L1", "rogue L4"]


def test_guardians_may_be_named_hidden_or_described():
    rules = meeplegym.load_game(
        "NerathDelve", party="rogue", guardians="2 Trolls; Face Down; 3D10 Gold2 armour 7"
    ).rules
    assert rules.guardians == "2 troll, face-down, 3d10 armor 7 gold 2"


@given(st.dictionaries(st.sampled_from(ALL_TROOPS), st.just(1)))
def test_an_army_s_text_reads_back(army):
    assert read_army(army_text(army, PACK), PACK) == army


@pytest.mark.parametrize(
    ("game", "rules", "message"),
    [
        ("NerathDelve", {"party": "figther"}, "Did you mean 'fighter'"),
        ("NerathDelve", {"party": "fighter:3"}, "2 fighter L3"),
        ("NerathDelve", {"party": "fighter L5"}, "from 1 to 4"),
        ("NerathDelve", {"party": "fighter L3 W1"}, "starts unwounded"),
        ("NerathDelve", {"party": "4 fighter, 3 rogue"}, "7 fighters and rogues, and the limit is 6"),
        ("NerathDelve", {"party": "dragon"}, "only heroes enter"),
        ("NerathDelve", {"party": ""}, "at least one hero"),
        ("NerathDelve", {"party": 3}, "write it as text"),
        ("NerathDelve", {"guardians": "troll"}, "give a party too"),
        ("NerathDelve", {"party": "rogue", "guardians": "5 ogres"}, "1 to 4 guardians"),
        ("NerathDelve", {"party": "rogue", "guardians": "2d7"}, "the dice are"),
        ("NerathDelve", {"party": "rogue", "guardians": "2d8 armor 9"}, "armor"),
        ("NerathDelve", {"party": "rogue", "guardians": "2d8 flying"}, "cannot read 'flying'"),
        ("NerathBattle", {"attacker": "castle"}, "cannot fight for the attacker on land"),
        ("NerathBattle", {"defender": "2 castles"}, "at most"),
        ("NerathBattle", {"defender": "dragon", "ground": "sea"}, "cannot fight for the defender at sea"),
        ("NerathBattle", {"attacker": "warship, footsoldier"}, "cannot fight for the attacker at sea"),
        ("NerathBattle", {"attacker": "warship, 3 rogues"}, "a warship for every two heroes"),
        ("NerathBattle", {"attacker": "monster L2"}, "only heroes have levels"),
        ("NerathBattle", {"attacker": "999 footsoldiers"}, "at most"),
        ("NerathBattle", {"budget": 5, "defender_bonus": -4, "sea_bonus": 0}, "at least 2"),
        ("NerathBattle", {"budget": 60, "defender_bonus": 58, "sea_bonus": 3}, "121 gold at sea"),
        ("NerathDelve", {"target": 45}, "together give 44 points"),
    ],
)
def test_bad_rules_name_their_cause(game, rules, message):
    with pytest.raises(ValueError, match=message):
        meeplegym.load_game(game, **rules)


@pytest.mark.parametrize(
    ("game", "state", "message"),
    [
        ("NerathBattle", {"attacker": "fighter L2 W1", "defender": "monster"}, "cannot be on this ground"),
        ("NerathBattle", {"attacker": "fighter"}, "two sides"),
        ("NerathBattle", {"attacker": "elf", "defender": "monster"}, "state.attacker: unknown piece"),
        ("NerathBattle", {"attacker": "rogue", "defender": "warship"}, "carries two heroes"),
        ("NerathBattle", {"attacker": "rogue", "defender": "rogue", "market": "monster"}, "until the battle"),
        ("NerathBattle", {"gold": [5, 5], "market": "dragon W1"}, "never in a lot"),
        ("NerathDelve", {"party": "rogue", "guards": [{"kind": "ogre", "dice": 3}]}, "full dice"),
        ("NerathDelve", {"party": "rogue", "guards": ["face-down"]}, "face-up"),
        ("NerathDelve", {"party": "rogue", "guards": ["ogre"], "dungeon": 5}, "from 1 to 4"),
        ("NerathDelve", {"ready": "4 rogue", "spent": "3 fighter"}, "too many heroes"),
        ("NerathDelve", {"treasures": {"lost_crown": 2}}, "fewer copies"),
        ("NerathDelve", {"volley": "main"}, "belongs to a round"),
        ("NerathDelve", {"round": 9}, "round must be from 0 to 8"),
        ("NerathDelve", {"dungeons": [["ogre"]]}, "needs a guardian"),
    ],
)
def test_bad_positions_name_their_cause(game, state, message):
    with pytest.raises(ValueError, match=message):
        Table(game, **state)
