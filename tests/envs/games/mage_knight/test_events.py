"""The log tells each public change."""

import gymnasium as gym
import pytest

from tests.envs.games.mage_knight.conquests import Conquest, held_chest, troop

ZOMBIE = troop("zombie", "h8")


def log(at, *moves):
    """What the seats to move are told, from this position on."""
    env = gym.make("meeplegym/HeroCaptains-v0", opponent="self", render_mode="ansi", **at.game.rules.model_dump())
    env.reset(seed=0, options={"position": at.state})
    told = [event.text for event in env.unwrapped.view().events]
    for move in moves:
        env.step(env.unwrapped.view().action_id(move))
        told += [event.text for event in env.unwrapped.view().events]
    return told


@pytest.mark.parametrize(
    ("given", "moves", "expected"),
    [
        ({"towns": ["h8"]}, ["pick W1", "shelter"], "W1 is now protected."),
        ({}, ["pick W1", "stand down"], "W1 stands down for this turn."),
        ({"W2": troop("zombie", "g8")}, ["pick W1", "join W2"], "W2 joins W1's formation."),
        ({"X1": troop("imp", "i8")}, ["pick W1", "declare capture"], "W1 declares capture."),
        ({"chests": [held_chest("W1")]}, ["decline bonus chest 1"], "The bonus of chest 1 is declined."),
        (
            {"W1": troop("zombie", "h8", fatigue=1)},
            ["pick W1", "face west"],
            "W1 is pushed, for acting on two turns running.",
        ),
        (
            {"towns": [{"hex": "g8", "token": "seat 1"}]},
            ["pick W1", "step west"],
            "The Ghost Town token at g8 is removed.",
        ),
        ({"phase": "card", "card": "day_trading"}, ["trade"], "Seat 0's actions left: 0."),
        ({"night": 1}, ["end turn"], "The night ends."),
        ({"round": 30, "first_seat": 1, "towns": ["h8"]}, ["end turn"], "Seat 0 wins."),
    ],
)
def test_a_choice_is_logged(given, moves, expected):
    assert expected in log(Conquest(**{"W1": ZOMBIE, **given}), *moves)


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ("rally", "Seat 0's actions left: 3."),
        ("second_wind", "Seat 0's warriors lose their fatigue."),
        ("nightfall", "The night falls."),
    ],
)
def test_the_last_card_is_logged_with_the_reshuffle_and_its_effect(card, expected):
    deck = Conquest(rules={"chests": 0}).data.deck
    at = Conquest(rules={"chests": 0}, phase="draw", discards={**deck, card: deck[card] - 1})
    assert log(at)[1:] == ["The deck is reshuffled.", expected]
