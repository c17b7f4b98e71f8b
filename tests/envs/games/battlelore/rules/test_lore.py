"""The variant's economy: leaders, hands, the draw, lore faces, superiority and the removal of cards."""

from collections import Counter

import numpy as np
import pytest

import meeplegym
from tests.envs.games.battlelore.battles import TACTICS, Battle, dice, field

OURS, THEIRS = "heavy_infantry a1", "heavy_infantry a9"
HOME, AWAY = "a1 d2 d4 g1 i2 i4 m1", "a9 d6 d8 g9 i6 i8 m9"
HAND = ["cold_steel", "close_ranks", "spur_on", "gabions", "countermand"]


def infantry(*spots):
    return ", ".join(f"medium_infantry {spot}" for spot in spots)


def income(south, north, **rules):
    return Battle(south, north, game=field(**rules)).order().finish_turn().lore


@pytest.mark.parametrize(
    ("council", "commands", "cards", "limit"),
    [
        ("commander:1", 4, 1, 3),
        ("commander:2, cavalry:1", 5, 2, 4),
        ("commander:1, artillery:3", 4, 1, 5),
        ("commander:3", 6, 3, 5),
    ],
)
def test_the_council_sets_the_hands_and_everyone_starts_with_two_lore(council, commands, cards, limit):
    game = meeplegym.load_game("LoreBattle", south_council=council)
    data = game.view(game.initial(0), 0).data
    assert (len(data.commands), len(data.tactics), data.own.hand_limit) == (commands, cards, limit)
    assert (data.own.lore, data.enemy.lore, sum(data.enemy.council.values())) == (2, 2, 6)


def test_the_start_and_the_limit_are_parameters():
    game = meeplegym.load_game("LoreBattle", south_council="commander:2", starting_lore=7, hand_limit_base=4)
    own = game.view(game.initial(0), 0).data.own
    assert (own.lore, own.hand_limit) == (7, 6)


def test_the_flank_example():
    """4 infantry against 3 pay nothing, 1 cavalry against none pays 1, and no artillery against none pays nothing."""
    ours, theirs = infantry("a1", "b1", "c1", "d1"), infantry("a9", "b9", "c9")
    assert income(f"{ours}, light_cavalry a2", theirs) == (1, 0)
    assert income(ours, theirs) == (0, 0)


def test_each_section_and_branch_pays_the_active_side_alone():
    ours = f"{infantry('a1', 'b1', 'g1')}, light_cavalry h1, heavy_artillery m1"
    assert income(ours, "light_infantry a9, heavy_cavalry m9") == (4, 0)


@pytest.mark.parametrize(("ratio", "lore"), [(1.5, 1), (1.6, 0), (2, 0)])
def test_the_ratio_is_a_parameter(ratio, lore):
    assert income(infantry("a1", "b1", "c1"), infantry("a9", "b9"), superiority_ratio=ratio) == (lore, 0)


@pytest.mark.parametrize(("section", "lore"), [("left", 1), ("centre", 2)])
def test_the_owner_says_where_a_unit_on_a_shared_hex_counts(section, lore):
    battle = Battle(infantry("a1", "d2"), "light_cavalry a9").order().finish_turn()
    assert (battle.mover, battle.legal) == (0, {"count S2 for the left", "count S2 for the centre"})
    assert battle.do(f"count S2 for the {section}").lore == (lore, 0)


@pytest.mark.parametrize(("section", "lore"), [("right", 0), ("centre", 1)])
def test_so_does_the_waiting_side(section, lore):
    battle = Battle(infantry("a1"), infantry("d8")).order().finish_turn()
    assert battle.mover == 1
    assert battle.do(f"count N1 for the {section}").lore == (lore, 0)


def test_the_waiting_side_declares_first():
    """S1 can make it 2 against 1 in the centre, unless N1 counts there too."""
    battle = Battle(infantry("d2", "g1"), infantry("d8", "g9", "a9")).order().finish_turn()
    assert (battle.mover, battle.data().unit.name) == (1, "N1")
    assert battle.do("count N1 for the right").data().unit.name == "S1"
    assert battle.do("count S1 for the centre").lore == (1, 0)


@pytest.mark.parametrize(
    ("south", "north", "rules", "lore"),
    [
        (infantry("d2"), "light_cavalry a9", {}, 1),  # alone in either section
        (infantry("d2"), infantry("a9", "g9"), {}, 0),  # matched in either
        (infantry("a1", "g1"), infantry("d8"), {}, 1),  # the enemy can deny only one
        (infantry("a1", "d2"), "light_cavalry a9", {"superiority_lore": 0}, 0),
    ],
)
def test_a_section_that_no_lore_turns_on_is_asked_about_only_on_request(south, north, rules, lore):
    battle = Battle(south, north, game=field(**rules)).order().finish_turn()
    assert (battle.phase, battle.lore) == ("command", (lore, 0))
    assert Battle(south, north, game=field(declare_all=True, **rules)).order().finish_turn().phase == "declare"


def _best_income(battle, state, asked):
    """Over every way to answer, with each side doing its best. `asked` gathers what each question's answers lead to."""
    view = battle.game.view(state)
    if view.data.phase != "declare":
        return battle.game.view(state, 0).data.own.lore
    incomes = [_best_income(battle, battle.game.step(state, action.id), asked) for action in view.legal]
    assert incomes == [action.lore for action in view.legal]
    asked.append(incomes)
    return min(incomes) if view.seat else max(incomes)


def test_every_question_matters_and_those_left_out_cost_nobody_anything():
    rng, asked = np.random.default_rng(0), []
    for _ in range(25):
        armies = [infantry(*rng.choice(spots.split(), rng.integers(1, 5), replace=False)) for spots in (HOME, AWAY)]
        brief, full = (Battle(*armies, game=field(declare_all=every)).order().finish_turn() for every in (False, True))
        assert _best_income(brief, brief.state, asked) == _best_income(full, full.state, [])
    assert len(asked) > 10
    assert all(wing != centre for wing, centre in asked)


def test_each_lore_face_pays_one_unless_it_is_spent_on_something_else():
    plain = Battle("medium_cavalry g4", "heavy_infantry g5").engage().do("attack N1", roll=dice(lore=2))
    assert (plain.lore, plain.unit("N1").figures) == ((2, 0), 4)
    spent = Battle("medium_cavalry g4", "heavy_infantry g5", ours={"lore": 2, "tactics": ["flashing_sabres"]}).engage()
    spent.do("play flashing_sabres", "attack N1", roll=dice(lore=2))
    assert (spent.lore, spent.unit("N1").figures) == ((0, 0), 2)


def test_one_card_may_be_bought_for_three_lore_just_before_the_command_draw():
    battle = Battle(OURS, THEIRS, ours={"lore": 7}).order()
    assert (battle.legal, battle.data().commands) == ({"buy a card", "do not buy"}, [])
    battle.do("buy a card", roll=[battle.card("canister")])
    assert (battle.lore, [card.name for card in battle.data().tactics], battle.phase) == ((4, 0), ["canister"], "draw")


def test_this_turns_superiority_comes_too_late_for_the_draw():
    battle = Battle("light_cavalry a1", THEIRS, ours={"lore": 2}).order()
    assert battle.phase == "draw"
    assert battle.finish_turn().lore == (3, 0)


def test_the_draw_price_is_a_parameter():
    battle = Battle(OURS, THEIRS, game=field(draw_price=1), ours={"lore": 1}).order()
    assert battle.do("buy a card", roll=[0]).lore == (0, 0)


@pytest.mark.parametrize(
    ("council", "held", "over"),
    [({"commander": 1}, 3, True), ({"commander": 1, "cavalry": 2}, 3, False), ({"commander": 3}, 5, True)],
)
def test_a_hand_over_the_limit_discards_at_once(council, held, over):
    battle = Battle(OURS, THEIRS, ours={"lore": 3, "tactics": HAND[:held], "council": council}).order()
    battle.do("buy a card", roll=[battle.card("canister")])
    assert (battle.phase == "discard") == over
    if over:
        assert battle.legal == {f"discard {card}" for card in [*HAND[:held], "canister"]}
        assert (battle.do("discard cold_steel").data().tactic_discards, battle.phase) == (["cold_steel"], "draw")


def test_the_one_shared_pile_is_reshuffled_from_the_discards():
    spent = [name for name, card in TACTICS.items() for _ in range(card.copies) if name != "canister"]
    battle = Battle(OURS, THEIRS, ours={"lore": 3}, theirs={"tactics": ["canister"]}, tactic_discards=spent).order()
    views = [
        (odds, battle.game.view(state, 0).data) for odds, state in battle.game.outcomes(battle.state, "buy a card")
    ]
    assert {data.tactics[0].name: odds for odds, data in views} == pytest.approx(
        {name: count / 59 for name, count in Counter(spent).items()}
    )
    assert all(data.tactic_discards == [] for _, data in views)


def test_the_optional_removal_is_chosen_by_the_players():
    """Both have an infantry general, only the north a cavalry one, and neither an artillery one."""
    councils = {"south_council": "commander:3, infantry:3", "north_council": "commander:2, infantry:1, cavalry:3"}
    game = meeplegym.load_game("LoreBattle", card_removal=True, **councils)
    state, removed = game.initial(0), []
    while (view := game.view(state)).data.phase == "remove":
        assert len({action.card.leader for action in view.legal}) == 1
        removed.append((view.seat, view.legal[0].card.leader, view.legal[0].card.name))
        state = game.advance(game.step(state, view.legal[0].id), 0)
    assert Counter(one[:2] for one in removed) == {(1, "cavalry"): 5, (0, "artillery"): 5, (1, "artillery"): 5}
    assert sorted(view.data.removed) == sorted(name for *_, name in removed)
    gone = {name for name, count in Counter(view.data.removed).items() if count == TACTICS[name].copies}
    dealt = {card.name for seed in range(60) for card in game.view(game.resample(state, 0, seed), 1).data.tactics}
    assert gone and not gone & dealt
    plain = meeplegym.load_game("LoreBattle", **councils)
    assert plain.view(plain.initial(0)).data.phase == "command"
