"""The tables of docs/games/nerath.md."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.delve.text import effect_text, guardian_traits
from meeplegym.envs.games.nerath.tables.figures import PieceRow, guardian_rows, piece_rows, treasure_rows
from meeplegym.envs.kit import Data, spoken


def piece_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    def notes(row: PieceRow) -> str:
        traits = {"First Strike": row.first_strike, "Durable": row.durable}
        traits |= {"two dice when attacking": row.attacking_dice > 1, "two dice at sea": row.sea_dice > 1}
        return ", ".join(trait for trait, has in traits.items() if has)

    return ("Piece", "Gold", "Die", "Sides on land", "Sides at sea", "Special"), [
        (spoken(row.piece), row.cost, f"d{row.die}", row.on_land, row.at_sea, notes(row))
        for row in piece_rows().values()
    ]


def guardian_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Guardian", "Tokens", "Figures"), [
        (spoken(row.name), row.copies, guardian_traits(Data(row.model_dump()))) for row in guardian_rows()
    ]


def treasure_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Treasure", "Cards", "Points", "Effect"), [
        (spoken(row.name), row.copies, row.points, effect_text(row)) for row in treasure_rows()
    ]
