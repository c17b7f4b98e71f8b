"""Rounds, turns, the map, heroes and workers."""

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Terrain
from meeplegym.evaluation.matches.match import make_match
from tests.envs.games.city_of_kings.scenes import OPEN, Scene, creature, neoba, story

TIMES = ["midnight", "early_morning", "late_morning", "midday", "afternoon", "evening"]


def test_the_tracker_moves_a_step_a_round_and_midnight_costs_hope_and_clears_tokens():
    scene, seen = Scene("Neoba", time="midnight", hope=2, weak={"frost": ["r0c0"]}), []
    for _ in range(6):
        seen.append((scene.data.time, scene.data.hope, len(scene.tokens("frost"))))
        scene.next_turn()
    assert seen == [(time, 2, 1) for time in TIMES]
    assert (scene.data.time, scene.data.hope, scene.tokens("frost")) == ("midnight", 1, {})


def test_the_last_hope_loses_unless_the_objectives_come_first():
    lost = Scene("Neoba", time="evening", hope=1).next_turn()
    won = Scene("Neoba", time="evening", hope=1, rules={"story": story({"slay": 1})}, slain=1).next_turn()
    assert (lost.game.returns(lost.state).tolist(), won.game.returns(won.state).tolist()) == ([-1], [1])


def test_a_fallen_hero_costs_morale_and_returns_to_the_city():
    scene = Scene("Neoba", neoba(damage=2, poison="weak"), creatures=[creature("r2c3")], morale=2).next_turn()
    assert (scene.hero.tile, scene.hero.hp, scene.hero.poison, scene.data.morale) == ("r4c0", 4, "none", 1)
    last = Scene("AncientAllies", {}, neoba(damage=3, poison="weak"), morale=1).next_turn()
    assert last.game.returns(last.state).tolist() == [-1, -1]


def test_both_players_take_a_turn_before_the_tracker_moves():
    scene = Scene("AncientAllies", time="midday")
    assert (scene.hero.name, scene.data.ally.name) == ("Rapuil", "Neoba")
    assert [(scene.next_turn().player, scene.data.time) for _ in range(2)] == [(1, "midday"), (0, "afternoon")]


def test_heroes_start_alike():
    stats = {"health": 4, "attack": 1, "heal": 1, "range": 1, "move": 2, "luck": 0, "worker_move": 1, "gather": 1}
    assert Scene("Neoba").hero.stats == Scene("Rapuil").hero.stats == stats


def test_four_tokens_are_shared_and_move_has_two_spaces():
    scene = Scene("Neoba").do("move r3c0", "move r2c0", "move r1c0", "move r0c0")
    assert (scene.data.turn.tokens, scene.options("move")) == (2, set())
    assert scene.do("worker r3c0", "worker r2c0").legal == {"end turn"}
    assert Scene("Neoba", experience=8).data.turn.tokens == 5


def test_another_action_ends_a_move_and_a_used_space_is_closed():
    scene = Scene("Neoba", neoba(damage=2)).do("move r2c3", "heal self", "move r2c4")
    assert (scene.data.turn.tokens, scene.hero.hp, scene.options("heal")) == (1, 3, set())


def test_nobody_enters_a_pit_or_a_gap_or_steps_between_unexplored_tiles():
    rows = ["-----", "--P--", "-.??-", *OPEN[3:]]
    scene = Scene("Neoba", neoba(worker={"tile": "r2c2"}), map=rows)
    assert scene.options("move") == scene.options("worker") == {"r3c2"}
    scene.do("explore worker", script=[Terrain.LAKE])
    assert (scene.data.map[2], scene.options("move")) == ("-.F?-", {"r3c2", "r2c3"})


def test_a_tile_is_drawn_from_what_the_map_does_not_show():
    scene = Scene("Neoba", neoba("r0c0"), map=["?LLLL", "LLLLD", "DDSSS", "WWOOF", "C---."])
    odds = scene.odds("explore hero", lambda data: data.map[0][0])
    assert odds == pytest.approx({"-": 2 / 5, "F": 1 / 5, "N": 2 / 5})


@pytest.mark.parametrize(("strength", "steps"), [("weak", 2), ("strong", 1)])
def test_frost_shortens_a_move_and_weakens_an_attack(strength, steps):
    hero = neoba(raised={"move": 4, "attack": 2})
    scene = Scene("Neoba", hero, creatures=[creature("r2c4", bar=3)], **{strength: {"frost": ["r2c3"]}})
    assert scene.do("move r2c3").data.turn.steps == steps
    assert scene.do("attack 3")[3].hp == 6 - steps


def test_poison_hurts_every_turn_until_the_city():
    scene = Scene("Neoba", neoba("r2c0"), weak={"poison": ["r3c0"]}).do("move r3c0")
    assert (scene.hero.hp, scene.tokens("poison")) == (4, {})
    assert [scene.next_turn().hero.hp for _ in range(2)] == [3, 2]
    assert scene.do("move r4c0").hero.poison == "none"


def test_token_damage_is_a_parameter():
    scene = Scene("Neoba", neoba(), rules={"strong_damage": 3}, strong={"fire": ["r2c3"]})
    assert scene.do("move r2c3").hero.hp == 1


def test_luck_dice_add_to_an_attack():
    scene = Scene("Neoba", neoba(raised={"luck": 3}), creatures=[creature("r2c3", bar=3)])
    assert scene.odds("attack 3", lambda data: data.creatures[0].hp) == pytest.approx({5: 0.25, 4: 0.5, 3: 0.25})


def test_a_kill_levels_the_whole_party():
    scene = Scene("AncientAllies", {"tile": "r2c2"}, experience=1, creatures=[creature("r2c3", damage=2)])
    assert scene.do("attack 3")[3] is None
    assert scene.do("raise attack").player == 1
    data = scene.do("raise range").data
    assert (data.experience, data.hero.stats.attack, data.ally.stats.range, data.ally.raised.range) == (2, 2, 1, 1)


def test_a_stat_stops_at_the_end_of_its_track():
    assert "gather" not in Scene("Neoba", {"raised": {"gather": 4}, "stat_points": 1}).options("raise")


def test_an_item_is_bought_once_in_the_city():
    assert Scene("Neoba", neoba(), barn={"ore": 4}).options("buy") == set()
    scene = Scene("Neoba", barn={"ore": 4, "wood": 2})
    assert scene.options("buy") == {"sword"}
    scene.do("buy sword").next_turn()
    assert (scene.hero.stats.attack, scene.data.barn.ore, scene.options("buy")) == (3, 2, set())


def in_the_forest(cargo=0, **state):
    hero = {"worker": {"tile": "r3c0", "cargo": {"wood": cargo}}}
    return Scene("Neoba", hero, map=[*OPEN[:3], "W----", OPEN[4]], **state)


def test_the_gather_die():
    odds = in_the_forest().odds("gather", lambda data: (data.hero.worker.cargo.wood, data.tiles[15].attention))
    assert odds == pytest.approx({(1, 1): 1 / 3, (1, 0): 1 / 3, (2, 0): 1 / 3})


def test_a_worker_carries_six_and_unloads_in_the_city():
    scene = in_the_forest(5).do("gather", script=[0, 1]).next_turn()
    assert (scene.hero.worker.cargo.wood, "gather" in scene.legal) == (6, False)
    scene.do("worker r4c0")
    assert (scene.hero.worker.cargo.wood, scene.data.barn.wood) == (0, 6)


def test_the_fourth_attention_brings_a_creature_that_traps_the_worker_until_it_dies():
    scene = in_the_forest(attention={"r3c0": 3}, rules={"extra_health": -2}).do("gather", script=[1, 0])
    scene.step(Ability.FROST_LANCE)
    assert (scene[3].tile, scene.data.tiles[15].attention, scene.options("worker")) == ("r3c0", 0, set())
    assert scene.do("attack 3", "learn deep_learnins").options("worker") == {"r2c0", "r3c1", "r4c0"}


def test_a_worker_takes_no_damage_and_sets_off_no_poison():
    scene = Scene("Neoba", strong={"fire": "r3c0", "poison": "r3c0"}).do("worker r3c0")
    assert (scene.hero.hp, scene.tokens("poison")) == (4, {"r3c0": "strong"})


def maps_of(family):
    game = meeplegym.load_game("Neoba", maps=family)
    return [view.data.map for view in game.view(game.initial(0, count=150))]


def test_maps_have_a_city_two_pits_and_each_resource_and_the_families_share_no_outline():
    outlines = {}
    for family in ("standard", "held_out"):
        maps = ["".join(rows) for rows in maps_of(family)]
        assert {tuple(map(letters.count, "CPWOFN")) for letters in maps} == {(1, 2, 1, 1, 1, 1)}
        outlines[family] = {tuple(letter == "." for letter in letters) for letters in maps}
    assert min(map(len, outlines.values())) > 10
    assert outlines["standard"].isdisjoint(outlines["held_out"])


def test_the_heuristic_uses_every_kind_of_action_that_is_ours():
    game = meeplegym.load_game("AncientAllies")
    match = make_match(game, "heuristic", "heuristic", split="validation")
    batch = match.batch(40, keep_journals=True)
    match.play(batch, np.arange(40))
    played = {action for slot in range(40) for mover, action, _ in batch.journal(slot).moves if mover >= 0}
    assert set(game.action_layout) - {game.action_layout.split(action)[0] for action in played} == {"reset"}
