"""What a table says about its rules, and about the policies that sit at it."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent
from meeplegym.evaluation.figures.setting import listed_rules
from meeplegym.evaluation.matches.games import changed_rules
from meeplegym.evaluation.matches.players import Player


def away_from_training(name: str, trained_under: Mapping[str, Any]) -> list[str]:
    return [f"{name} plays away from its training, which had {listed_rules(trained_under)}."] if trained_under else []


def notes_on(model: Model, agents: Sequence[Agent]) -> list[str]:
    """The rules that are not the defaults, and the policy whose training had them, if one's did."""
    changed, notes = changed_rules(model), []
    for agent in agents:
        trained = getattr(getattr(agent, "policy", None), "rules", None) or {}
        if taken := {name: value for name, value in changed.items() if name in trained and trained[name] == value}:
            notes.append(f"Played with {listed_rules(taken)}, as in the training of {agent.name}.")
            changed = {name: value for name, value in changed.items() if name not in taken}
    if changed:
        notes.append(f"Played with {listed_rules(changed)}.")
    for agent in agents:
        notes += away_from_training(agent.name, Player(agent, model).trained_under())
    return list(dict.fromkeys(notes))
