"""Tables of the figures, for the doc page and the rules text."""

from collections.abc import Sequence

from meeplegym.envs.games.battlelore.tables.cards import tactics
from meeplegym.envs.games.battlelore.tables.figures import commands, kinds, terrains
from meeplegym.envs.games.battlelore.tables.scenarios import BUILT_IN, built_in

Table = tuple[Sequence[str], list[Sequence[object]]]


def unit_table() -> Table:
    header = ("Unit", "Branch", "Weight", "Figures", "Dice", "Move and fight", "Move only", "Range", "Weapon")
    return header, [
        (row.name, row.branch, row.weight, row.figures, row.dice, row.move, row.march, row.range, row.weapon)
        for row in kinds().values()
    ]


def terrain_table() -> Table:
    header = ("Terrain", "Symbol", "Entering", "Most dice out", "Most dice in", "Sight", "Bold")
    return header, [
        (
            row.name,
            f"`{row.symbol}`",
            row.entering.replace("climb", "stop, and no fighting"),
            row.cap_out or "any",
            row.cap_in or "any",
            "blocked" if row.blocks_sight else "clear",
            "yes" if row.bold else "no",
        )
        for row in terrains().values()
    ]


def command_table() -> Table:
    return ("Card", "Copies", "Effect"), [(row.name, row.copies, row.text) for row in commands().values()]


def tactic_table() -> Table:
    return ("Card", "Leader", "Copies", "Cost", "When", "Effect at levels 1/2/3"), [
        (card.name, card.leader, card.copies, card.cost, card.when, card.text()) for card in tactics().values()
    ]


def scenario_table() -> Table:
    listed = {name: built_in(name) for name in BUILT_IN}
    return ("Scenario", "Units", "Banners", "First", "About"), [
        (name, f"{len(one.south.placed)} and {len(one.north.placed)}", one.banners, one.first, one.description)
        for name, one in listed.items()
    ]
