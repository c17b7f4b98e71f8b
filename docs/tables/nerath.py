"""The tables of docs/games/nerath.md."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.combat.text import piece_traits
from meeplegym.envs.games.nerath.delve.text import effect_text, guardian_traits
from meeplegym.envs.games.nerath.tables.content import DELVE_CONTENT, GUARDIANS, TREASURES
from meeplegym.envs.games.nerath.tables.pieces import PIECES
from meeplegym.envs.kit import Data, spoken


def piece_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Piece", "Gold", "Die", "Sides on land", "Sides at sea", "Special", "In the land and sea bags"), [
        (
            *(spoken(row.piece), row.cost, f"d{row.die}", row.on_land, row.at_sea, ", ".join(piece_traits(row))),
            "always on sale" if row.always_on_sale else f"{row.land_bag}, {row.sea_bag}",
        )
        for row in DELVE_CONTENT.built_in[PIECES].values()
    ]


def guardian_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Guardian", "Tokens", "Figures"), [
        (spoken(row.name), row.copies, guardian_traits(Data(row.model_dump())))
        for row in DELVE_CONTENT.built_in[GUARDIANS].values()
    ]


def treasure_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Treasure", "Cards", "Points", "Effect"), [
        (spoken(row.name), row.copies, row.points, effect_text(row))
        for row in DELVE_CONTENT.built_in[TREASURES].values()
    ]
