"""The table of docs/games/lore-battle.md that the rules text does not share."""

from meeplegym.envs.games.battlelore.tables.content import CONTENT, SCENARIOS
from meeplegym.envs.games.battlelore.text.figures import Table


def scenario_table() -> Table:
    return ("Scenario", "Units", "Banners", "First", "About"), [
        (name, f"{len(one.south.placed)} and {len(one.north.placed)}", one.banners, one.first, one.description)
        for name, one in CONTENT.built_in[SCENARIOS].items()
    ]
