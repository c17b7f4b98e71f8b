"""Tables of the figures, for the doc page and the rules text."""

from collections.abc import Sequence

from meeplegym.envs.games.battlelore.tables.content import COMMAND_CARDS, CONTENT, TACTICAL_CARDS, TERRAIN, UNITS
from meeplegym.envs.kit import Pack

Table = tuple[Sequence[str], list[Sequence[object]]]


def unit_table(pack: Pack = CONTENT.built_in) -> Table:
    header = ("Unit", "Branch", "Weight", "Figures", "Dice", "Move and fight", "Move only", "Range", "Weapon")
    return header, [
        (
            *(row.name, row.branch, row.weight, row.figures, row.dice, row.move, row.march, row.range),
            row.weapon + ", sets up" * row.sets_up,
        )
        for row in pack[UNITS].values()
    ]


def terrain_table(pack: Pack = CONTENT.built_in, quote: str = "`") -> Table:
    header = ("Terrain", "Symbol", "Entering", "Most dice out", "Most dice in", "Sight", "Bold", "Hill")
    return header, [
        (
            row.name,
            quote + row.symbol + quote,
            row.entering.replace("climb", "stop, and no fighting"),
            row.cap_out or "any",
            row.cap_in or "any",
            "blocked" if row.blocks_sight else "clear",
            "yes" if row.bold else "no",
            "yes" if row.high else "no",
        )
        for row in pack[TERRAIN].values()
    ]


def command_table(pack: Pack = CONTENT.built_in) -> Table:
    rows = pack[COMMAND_CARDS].values()
    return ("Card", "Copies", "Effect"), [(row.name, row.copies, row.text) for row in rows if row.copies]


def tactic_table(pack: Pack = CONTENT.built_in) -> Table:
    return ("Card", "Leader", "Copies", "Cost", "When", "Effect at levels 1/2/3"), [
        (name, card.leader, card.copies, card.cost, card.when, card.text())
        for name, card in pack[TACTICAL_CARDS].items()
        if card.copies
    ]
