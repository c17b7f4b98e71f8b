"""Sight, dice, retreats, battle back and pursuit, as the base game has them."""

import pytest

from tests.envs.games.battlelore.battles import Battle, dice, field

SUPPORTED = "medium_infantry g5, heavy_infantry f5, heavy_infantry h5"


def targets(south, north, **terrain):
    battle = Battle(south, north, game=field(terrain)).engage()
    return battle.offered("attack") if battle.phase == "attack" else set()


def test_a_die_has_six_faces_as_likely_as_each_other():
    battle = Battle("light_infantry g2", "heavy_infantry g5").order("S1").do("move to g3")
    seen = {}
    for probability, state in battle.game.outcomes(battle.state, "attack N1"):
        data = battle.game.view(state, 0).data
        seen[data.enemy.units[0].figures, data.phase == "retreat", data.own.lore] = probability
    expected = {(3, False, 0): 1 / 6, (4, True, 0): 1 / 6, (4, False, 1): 1 / 6, (4, False, 0): 3 / 6}
    assert seen == pytest.approx(expected)


@pytest.mark.parametrize(
    ("attacker", "target", "lost"),
    [
        ("medium_infantry g4", "heavy_infantry", 2),
        ("medium_infantry g4", "heavy_cavalry", 1),
        ("medium_cavalry g4", "heavy_cavalry", 2),
        ("light_infantry g3", "heavy_infantry", 0),
        ("crossbowmen g3", "heavy_infantry", 2),
        ("crossbowmen g4", "heavy_infantry", 0),
    ],
)
def test_two_shields_by_weapon(attacker, target, lost):
    unit = Battle(attacker, f"{target} g5").engage().do("attack N1", roll=dice(shields=2)).unit("N1")
    assert unit.full_figures - unit.figures == lost


def test_a_gun_reads_shields_as_flags_unless_it_moved_or_is_battling_back():
    assert (
        Battle("horse_artillery g3", "heavy_infantry g5")
        .engage()
        .do("attack N1", roll=dice(shields=2))
        .data()
        .strike.flags
        == 2
    )
    moved = Battle("horse_artillery g2", "heavy_infantry g5").order("S1").do("move to g3")
    assert moved.do("attack N1", roll=dice(shields=2)).phase == "draw"
    back = Battle("medium_infantry g4", SUPPORTED.replace("medium_infantry", "medium_artillery")).engage()
    assert back.do("attack N1", roll=dice()).do(None, roll=dice(shields=3)).phase == "draw"


def test_losses_do_not_reduce_dice():
    assert Battle("heavy_infantry g4 1", "heavy_infantry g5").engage().action("attack N1").dice == 4


@pytest.mark.parametrize(
    ("terrain", "count"),
    [
        ({"woods": ["g5"]}, 2),
        ({"woods": ["g4"]}, 2),
        ({"hill": ["g5"]}, 2),
        ({"hill": ["g4"]}, 3),
        ({"hill": ["g4", "g5"]}, 3),
        ({"ford": ["g4"]}, 2),
        ({"ford": ["g5"]}, 4),
        ({"bridge": ["g5"]}, 4),
        ({"rampart": ["g5"]}, 2),
    ],
)
def test_terrain_caps_the_banners_dice_and_cards_add_after(terrain, count):
    for card, extra in (("forward", 0), ("leadership", 1)):
        battle = Battle("heavy_infantry g4", "heavy_infantry g5", game=field(terrain), commands=[card])
        assert battle.engage().action("attack N1").dice == count + extra


def test_range():
    assert targets("light_infantry b5", "heavy_infantry f5") == {"N1"}
    assert targets("light_infantry b5", "heavy_infantry g5") == set()
    assert targets("crossbowmen b5", "heavy_infantry f5") == set()


def test_a_unit_next_to_an_enemy_cannot_shoot_past_it():
    assert targets("light_infantry e5", "heavy_infantry d5, heavy_infantry g5") == {"N1"}


def test_sight_is_cut_by_units_and_terrain_in_between():
    assert targets("light_infantry e5, heavy_infantry f5", "heavy_infantry g5") == set()
    assert targets("light_infantry e5", "heavy_infantry g5", woods=["f5"]) == set()
    assert targets("light_infantry e5", "heavy_infantry g5", woods=["g5"], river=["f5"]) == {"N1"}


def test_a_line_along_an_edge_is_cut_only_from_both_sides():
    assert targets("light_infantry g3", "heavy_infantry g5", woods=["f4"]) == {"N1"}
    assert targets("light_infantry g3", "heavy_infantry g5", woods=["f4", "g4"]) == set()
    assert targets("light_infantry a3", "heavy_infantry a5") == {"N1"}
    assert targets("light_infantry a3", "heavy_infantry a5", woods=["a4"]) == set()  # the edge's half hex is the other


def test_a_hill_blocks_sight_except_within_itself():
    assert targets("light_infantry e5", "heavy_infantry g5", hill=["e5", "f5", "g5"]) == {"N1"}
    assert targets("light_infantry e5", "heavy_infantry g5", hill=["e5", "f5"]) == set()


def test_the_owner_retreats_a_hex_for_each_flag_through_any_passable_terrain():
    battle = Battle("medium_infantry g4", "heavy_infantry g5", game=field({"woods": ["f6"]})).engage()
    battle.do("attack N1", roll=dice(helmets=1, flags=2))
    assert (battle.mover, battle.legal) == (1, {"retreat to f6", "retreat to g6"})
    assert battle.do("retreat to f6").legal == {"retreat to f7", "retreat to g7"}
    assert battle.do("retreat to f7").unit("N1").figures == 3
    assert battle.legal == {"advance to g5", "stay"}


def test_each_hex_that_cannot_be_covered_costs_a_figure():
    battle = Battle("medium_infantry g7", "heavy_infantry g8").engage().do("attack N1", roll=dice(flags=3))
    assert battle.do("retreat to g9").unit("N1").figures == 2


def test_a_supported_unit_may_ignore_one_flag_and_then_battles_back():
    battle = Battle("medium_infantry g4", SUPPORTED).engage().do("attack N1", roll=dice(flags=1))
    assert battle.legal == {"stand firm", "retreat to f6", "retreat to g6"}
    battle.do("stand firm", roll=dice(helmets=1, shields=1, lore=1))
    assert (battle.unit("S1").figures, battle.lore, battle.phase) == (2, (0, 1), "draw")


def test_sources_of_boldness_add_up():
    for terrain, stands in (({}, False), ({"bridge": ["g5"]}, True)):
        battle = Battle("medium_infantry g4", SUPPORTED, game=field(terrain)).engage()
        assert ("stand firm" in battle.do("attack N1", roll=dice(flags=2)).legal) == stands


def test_a_bold_unit_whose_retreat_is_blocked_still_battles_back():
    battle = Battle("medium_infantry g4", "medium_infantry g5, heavy_infantry f6, heavy_infantry g6").engage()
    battle.do("attack N1", roll=dice(flags=2))
    assert (battle.unit("N1").figures, battle.data().strike.blow) == (3, "battle_back")


def test_no_battle_back_without_boldness_against_shots_or_in_reply_to_one():
    assert Battle("medium_infantry g4", "medium_infantry g5").engage().do("attack N1", roll=dice()).phase == "draw"
    assert Battle("light_infantry g3", SUPPORTED).engage().do("attack N1", roll=dice()).phase == "draw"
    both = Battle("medium_infantry g4, heavy_infantry g3, heavy_infantry h3", SUPPORTED).engage()
    assert both.do("attack N1", roll=dice()).do(None, roll=dice()).phase == "draw"


def test_nobody_advances_after_a_battle_back():
    battle = Battle("medium_infantry g4", SUPPORTED).engage().do("attack N1", roll=dice()).do(None, roll=dice(flags=1))
    assert (battle.mover, battle.do("retreat to g3").phase) == (0, "draw")


def test_foot_only_gains_ground_and_guns_stay():
    north = "heavy_infantry g5 1, heavy_infantry g6"
    battle = Battle("medium_infantry g4", north).engage().do("attack N1", roll=dice(helmets=3))
    assert (battle.data().own.banners, battle.do("advance to g5").phase) == (1, "draw")
    assert Battle("medium_artillery g4", north).engage().do("attack N1", roll=dice(helmets=1)).phase == "draw"


def test_cavalry_pursues_once():
    battle = Battle("medium_cavalry g4", "heavy_infantry g5 1, heavy_infantry g7 1, heavy_infantry g8").engage()
    battle.do("attack N1", roll=dice(helmets=1)).do("advance to g5")
    assert battle.offered("pursue") == {"f4", "g4", "f5", "h5", "f6", "g6"}
    battle.do("pursue to g6", "attack N2", roll=dice(helmets=1))
    assert battle.do("advance to g7").phase == "draw"


@pytest.mark.parametrize(("terrain", "phase"), [("woods", "attack"), ("rampart", "draw")])
def test_terrain_limits_a_pursuit(terrain, phase):
    battle = Battle("medium_cavalry g4", "heavy_infantry g5 1, heavy_infantry g6", game=field({terrain: ["g5"]}))
    assert battle.engage().do("attack N1", roll=dice(helmets=1)).do("advance to g5").phase == phase


def test_the_last_banner_wins_at_once_even_by_a_battle_back():
    battle = Battle("medium_infantry g4 1, heavy_infantry a1", SUPPORTED, theirs={"banners": 3}).engage()
    battle.do("attack N1", roll=dice()).do(None, roll=dice(helmets=1))
    assert battle.game.returns(battle.state).tolist() == [-1, 1]


def test_an_objective_is_a_banner_while_it_is_held():
    game = field(objectives=["g5"])
    battle = Battle("medium_infantry g5", "heavy_infantry a9", game=game)
    assert (battle.data().own.banners, battle.order("S1").do("move to g4").data().own.banners) == (1, 0)
    last = (
        Battle("medium_infantry g4", "heavy_infantry a9", game=game, ours={"banners": 3}).order("S1").do("move to g5")
    )
    assert game.returns(last.state).tolist() == [1, -1]


@pytest.mark.parametrize(("banners", "returns"), [(1, [1, -1]), (0, [0, 0])])
def test_at_the_turn_limit_the_most_banners_win(banners, returns):
    battle = Battle("heavy_infantry a1", "heavy_infantry a9", ours={"banners": banners}, turns=79).order().finish_turn()
    assert (battle.phase, battle.game.returns(battle.state).tolist()) == ("over", returns)
