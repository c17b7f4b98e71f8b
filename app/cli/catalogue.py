"""`meeplegym list` and `meeplegym describe`."""

import textwrap

from meeplegym import description
from meeplegym.agents.specs import BUILT_IN_AGENTS, built_in_agent
from meeplegym.cli import common
from meeplegym.cli.common import GameArgument, JsonOption, SetOption
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.settings import parse_settings
from meeplegym.envs.runtime.registry import game_names, load_model


def list_command(as_json: JsonOption = False) -> None:
    """List the games and the built-in agents."""
    games = [
        Data(
            name=model.name,
            id=f"meeplegym/{model.name}-v0",
            players=model.num_players,
            summary=model.loaded.game.summary(),
        )
        for model in map(load_model, game_names())
    ]
    kinds = {name: built_in_agent(name) for name in BUILT_IN_AGENTS}
    agents = [
        Data(name=name, summary=(kind.__doc__ or "").splitlines()[0], options=description.parameters(kind.options_type))
        for name, kind in kinds.items()
    ]
    if as_json:
        common.print_json({"games": games, "agents": agents})
        return
    common.print_table(None, ("Game", "Players", ""), [(game.name, game.players, game.summary) for game in games])
    rows = [(agent.name, agent.summary, ", ".join(option.name for option in agent.options)) for agent in agents]
    common.print_table(None, ("Agent", "", "Options"), rows)
    print("An agent can also be a run folder, a policy file, package.module:name or file.py:name.")


def describe_command(game: GameArgument, settings: SetOption = None, as_json: JsonOption = False) -> None:
    """Show a game's rules, parameters, observation and actions."""
    described = description.describe(load_model(game, parse_settings(settings)))
    if as_json:
        common.print_json(described)
        return
    print(f"{described.id}, revision {described.revision}. Players: {described.players}.\n{described.summary}\n")
    print("\n".join(textwrap.fill(line, 110) for line in described.rules_text.splitlines()), end="\n\n")
    for title, (header, rows) in description.tables(described).items():
        common.print_table(title.capitalize(), header, rows)
    if described.rewards:
        common.print_table("Rewards of its own", ("Name", "Meaning"), described.rewards.items())
    if described.mechanics:
        print(f"An agent can play `without`: {', '.join(described.mechanics)}.")
