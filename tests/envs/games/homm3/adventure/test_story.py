"""Island of Fire's story locations and 29 paragraphs. The hero starts with 10 gold and 4 materials."""

import pytest

from tests.envs.games.homm3.adventure.adventures import army, before, means
from tests.envs.games.homm3.fights import MINUS, PLUS, ZERO

VISIT = "step A.ne"


def search(game):
    return game.data.prompt.split(",")[0]


def young_witch(*first_answers, **more):
    """Meet the old witch on A.ne, and then the young one on A.e."""
    hut = {"A.e": {"location": "witch_hut"}}
    return before("witch_hut", fields=hut, **more).do(VISIT, *first_answers, "step A.e")


def test_1_and_14_helping_the_peasants_costs_materials_and_movement_for_an_artifact():
    game = before("water_wheel").do(VISIT, "help")
    assert search(game) == "Search (3) the artifacts"
    assert (game.do("pass").you.resources, game.you.moves, game["A.ne"].used) == (means(10, 2), 1, True)


def test_1_and_27_without_materials_the_peasants_cost_morale_and_the_next_wheel_pays():
    game = before("water_wheel", fields={"A.e": {"location": "water_wheel"}}, you={"resources": means(10, 1)})
    assert (game.do(VISIT).you.hero.morale, game.you.resources.gold) == (-1, 10)
    assert game.do("step A.e").you.resources.gold == 13


def test_2_7_and_11_the_old_witch():
    assert before("witch_hut").do(VISIT, "accept the job").data.keywords == ["pact"]
    declined = before("witch_hut").do(VISIT, "decline")
    assert (declined.data.keywords, declined.data.decision, declined["A.ne"].used) == ([], "turn", True)


def test_13_5_23_and_9_the_pact_forces_the_crime_which_buys_three_spells_and_the_hand():
    game = young_witch("accept the job")
    assert (game.data.keywords, game["A.ne"].used, game["A.e"].used) == (["pact", "crime"], False, True)
    assert game.do(VISIT).legal == {"hand over the head", "attack her"}
    game.do("hand over the head")
    for _ in range(3):
        assert search(game) == "Search (3) the spells"
        game.do("pass")
    assert game.written["heroes"][0]["despairing"] and game["A.ne"].used and game.data.decision == "turn"


def test_21_and_18_refusing_the_young_witch_gives_an_artifact():
    game = young_witch("decline").do("refuse")
    assert (search(game), game["A.ne"].used) == ("Search (2) the artifacts", True)


def test_26_and_16_attacking_the_old_witch_flips_a_silver_pack():
    units = army("castle_halberdiers_pack", None, None, "castle_crusaders_pack")
    game = young_witch("decline", you={"army": units}).do("agree", VISIT)
    assert game.you.army == ["Pack Halberdiers", "Few Crusaders"]


def test_29_and_19_the_signal_gives_morale_and_a_spell():
    game = young_witch("decline").do("agree if she comes too")
    assert game.data.keywords == ["wart"]
    game.do(VISIT, "shout the signal")
    assert (game.you.hero.morale, search(game)) == (1, "Search (5) the spells")


def test_3_and_6_dice_need_3_gold_and_declining_does_nothing():
    game = before("trading_post", you={"resources": means(2)}).do(VISIT)
    assert game.legal == {"take a task", "decline"}
    assert (game.do("decline").you.resources, game["A.ne"].used, "visit" in game.legal) == (means(2), True, False)


@pytest.mark.parametrize(
    ("bet", "dice", "left"),
    [
        ("no minus", (ZERO, PLUS), means(10, 4, 1)),
        ("no minus", (PLUS, MINUS), means(7, 4)),
        ("a minus", (MINUS, PLUS), means(15, 4)),
        ("a minus", (ZERO, ZERO), means(7, 4)),
        ("two pluses", (PLUS, PLUS), means(10, 4, 2)),
        ("two pluses", (PLUS, ZERO), means(7, 4)),
    ],
)
def test_12_15_22_and_25_the_bets(bet, dice, left):
    game = before("trading_post").do(VISIT, "play dice").act(f"bet on {bet}").act(None, *dice)
    assert game.you.resources == left
    assert (search(game) == "Search (3) the artifacts") == (dice == (PLUS, PLUS))


def test_17_and_8_the_job_pays_for_its_artifact_and_reshuffles_everything():
    game = before("trading_post", fields={"A.e": {"location": "trading_post"}}).do(VISIT, "take a task")
    [artifact] = game.hand
    assert game.data.keywords == ["job"]
    game.do("step A.e")
    assert (game.you.resources.gold, game.hand, len(game.you.hero.unseen)) == (20, [], 9)
    assert artifact not in game.you.hero.unseen


def test_8_pays_nothing_for_an_artifact_that_is_gone():
    game = before("trading_post", story={"keywords": {"job": True, "post": True}, "artifact": "Speculum"})
    assert game.do(VISIT).you.resources.gold == 10


@pytest.mark.parametrize(
    ("answers", "gold", "moves"),
    [
        (["leave him be"], 4, 3),
        (["demand his gold", "intimidate him"], 14, 2),
        (["demand his gold", "leave him be"], 0, 2),
    ],
)
def test_4_20_24_10_and_28_the_leprechaun(answers, gold, moves):
    game = before("mystical_garden", you={"resources": means(4)}).do(VISIT, *answers)
    assert (game.you.resources.gold, game.you.moves) == (gold, moves)
