"""Medium infantry rolls 3 dice, of which 2 faces in 6 hit: one figure on average. A unit is worth its 4, and 2 more."""

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.games.battlelore.estimates.harm import best_harm, expected_harm
from meeplegym.envs.games.battlelore.estimates.openings import opening
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.movement import fighting_hexes
from meeplegym.envs.games.battlelore.rules.targeting import targets_from
from meeplegym.envs.games.battlelore.state import HEXES, Phase
from meeplegym.envs.kit import members
from tests.envs.games.battlelore.battles import Battle

BLOW = 1 / (4 + 2)


def seen(battle, name, label):
    block = battle.game.observation_layout[name]
    return battle.game.observe(battle.state, 0)[block.slice].reshape(block.shape)[..., block.labels.index(label)]


@pytest.mark.parametrize(
    ("enemy", "danger", "opening"), [("g5", 0.5 * BLOW, BLOW), ("g6", 0.3 * BLOW, BLOW), ("g7", 0, 0)]
)
def test_danger_and_opening_reach_one_move_and_an_attack(enemy, danger, opening):
    battle = Battle("medium_infantry g4", f"medium_infantry {enemy}")
    assert seen(battle, "allies", "danger")[0] == pytest.approx(danger)
    assert seen(battle, "allies", "opening")[0] == pytest.approx(opening)


def test_a_command_card_shows_the_openings_of_only_as_many_units_as_it_orders():
    cards = ("patrol_left", "patrol_centre", "scout_centre")
    battle = Battle(
        "medium_infantry f4, medium_infantry g4, medium_infantry h4",
        "medium_infantry f5, medium_infantry g5, medium_infantry h5",
        commands=cards,
    )
    openings = seen(battle, "commands", "openings")
    assert [openings[battle.card(card)] for card in cards] == pytest.approx([0, 2 * BLOW, BLOW])


def test_staying_is_described_like_any_other_hex():
    battle = Battle("medium_infantry g4, medium_infantry f4", "medium_infantry g5").order("S1")
    staying = [seen(battle, "battle", f"staying.{label}") for label in ("closeness", "harm", "danger", "support")]
    assert staying == pytest.approx([1, BLOW, 0.5 * BLOW, 1 / 2])


def best_of_all_targets(state, tables, slot, spot):
    targets = members(targets_from(state, tables, slot, spot))
    return max((expected_harm(state, tables, slot, spot, target) for target in targets), default=0)


@pytest.mark.parametrize("scenario", ["the_redoubt", "river_crossing"])
def test_the_pruned_search_for_an_opening_agrees_with_trying_every_hex(scenario):
    game, rng = meeplegym.load_game("LoreBattle", scenario=scenario), np.random.default_rng(0)
    states, tables, compared = game.initial(0, count=40), game.loaded.game.tables, []
    for _ in range(300):
        masks = game.mask(states)
        states = game.step(states, (masks * rng.random(masks.shape)).argmax(1), rng)
    for state in (record for record in map(game.loaded.record, states) if record.phase in (Phase.COMMAND, Phase.ORDER)):
        for slot in (slot for slot in members(state.sides[state.active].alive) if not state.units[slot].setting_up):
            fighting = fighting_hexes(state, tables, slot)
            spots = [spot for spot in range(HEXES) if areas.holds(fighting, spot)]
            harms = [best_of_all_targets(state, tables, slot, spot) for spot in spots]
            assert [best_harm(state, tables, slot, spot) for spot in spots] == harms
            compared.append(max(harms))
            assert opening(state, tables, slot, nearest=1) == compared[-1]
    assert len(set(compared)) > 5
