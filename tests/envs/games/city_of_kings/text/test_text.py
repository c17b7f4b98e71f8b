"""The rules text, the prompt and the actions' details are enough to play from."""

import meeplegym
from tests.envs.games.city_of_kings.scenes import OPEN, REFLECTING, SHIELDED, Scene, creature, neoba, rapuil


def details(scene):
    return {action.name: action.arguments.get("detail") for action in scene.game.view(scene.state).legal}


def test_the_rules_give_the_stat_bars_and_the_boss_under_the_parameters_in_force():
    text = meeplegym.load_game("Neoba", extra_health=2, hope=5).rules_text()
    assert "  1: health 5, attack 2, range 1, experience 1; draws 1 easy\n" in text  # bars.csv gives 3 health
    assert "  12: health 31, attack 4, attack_all 2," in text
    assert "The boss ember_wyrm adds 6 health to its bar, and has fire_lance and patrol" in text
    assert "slay ember_wyrm (bar 9)" in text
    assert "starts with Hope 5, Morale 2 and experience 3" in text
    assert "  12: health 40," in meeplegym.load_game("AncientAllies").rules_text()


def test_the_prompt_gives_the_deck_the_pile_and_what_is_unspent():
    scene = Scene("Neoba", neoba(raised={"range": 1}, stat_points=2), creatures=[creature("r0c0")], bars_taken=[2])
    text = scene.game.view(scene.state).text
    assert "Tile deck: 3 stable, 8 lair, 3 den," in text  # this map has more plains than the deck
    assert "Stat bars in the pile: 3, 4, 5," in text
    assert "range 1 (box 1)" in text
    assert "stat points to spend: 2" in text
    assert "Neoba places frost" in text  # in the early morning


def test_a_step_tells_its_cost_and_what_awaits():
    scene = Scene("Neoba", neoba(), strong={"fire": ["r2c3"]}, weak={"frost": ["r2c1"]}, creatures=[creature("r0c2")])
    told = details(scene)
    assert told["move r2c3"] == "1 token on Move, steps left: 1; plains, strong fire; 2 damage"
    assert told["move r2c1"] == "1 token on Move, steps left: 0; plains, weak frost"
    assert told["move r1c2"] == "1 token on Move, steps left: 1; plains; threat 2"  # bar 1: attack 2, range 1
    assert details(scene.do("move r3c2"))["move r3c3"] == "free, steps left: 0; plains"


def test_an_attack_tells_its_damage_and_the_answer():
    creatures = [creature("r2c3", bar=REFLECTING), creature("r2c1", bar=SHIELDED, damage=7)]
    told = details(Scene("Rapuil", rapuil(raised={"attack": 1}), creatures=creatures))
    assert told["attack 3"] == "1 token on Attack; deals 2 to the 4 health on r2c3; a survivor reflects 2"
    assert told["attack 4"] == "1 token on Attack; deals 1 to the 1 health on r2c1; slays it"


def test_a_level_tells_what_it_gives():
    told = details(Scene("Neoba", neoba(stat_points=1)))
    assert (told["raise attack"], told["raise range"]) == (
        "from 1 to 2",
        "stays at 1, and rises with 1 more point spent on it",  # the track runs 1, 1, 2
    )
    told = details(Scene("Neoba", neoba(skill_tokens=1)))
    assert told["learn staff_blow"] == "Attack + Special: attack with +1"


def test_an_absorb_skill_tells_what_the_tokens_in_range_add():
    scene = Scene(
        "Neoba", neoba("r2c2", "icicle"), weak={"frost": ["r1c2", "r3c2", "r2c1"]}, creatures=[creature("r2c3")]
    )
    assert details(scene)["use icicle"] == (
        "Attack + Absorb Frost: attack with +0 (and 1 for each other frost token in range, counting four at most); "
        "now +2 in all"
    )


def test_work_and_shopping_tell_their_price_and_yield():
    hero = neoba("r4c0", raised={"gather": 1}, worker={"tile": "r0c0", "cargo": {"ore": 3}})
    told = details(Scene("Neoba", hero, map=["W----", *OPEN[1:]], barn={"ore": 2, "wood": 1}, attention={"r0c0": 3}))
    assert told["buy sword"] == "1 token on Interact; 2 ore, 1 wood: 2 boxes of attack"
    assert told["gather"] == "1 token on Work; 2 to 3 wood, and up to 2 Attention on top of 3"
