"""What the numbers of a state and of its events are called."""

from meeplegym.envs.games.homm3.adventure.tables.geography import FIELD_NAMES, TILE_NAMES
from meeplegym.envs.games.homm3.adventure.tables.scripts import library
from meeplegym.envs.games.homm3.adventure.tables.tiles import face_names
from meeplegym.envs.games.homm3.adventure.text.questions import script_title, unit_title
from meeplegym.envs.games.homm3.bank.tables import bank_rows
from meeplegym.envs.games.homm3.combat.position import fight_names
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.games.homm3.tables.units import card_rows
from meeplegym.envs.kit import Pack, per_pack


@per_pack
def _known(pack: Pack) -> dict[str, tuple[str, ...]]:
    scripts = library(pack)
    return {
        "field": FIELD_NAMES,
        "tile letter": tuple(TILE_NAMES),
        "tile": face_names(pack),
        "script": tuple(scripts.names()),
        "script label": tuple(scripts.labels),
        "script title": tuple(script_title(number, pack) for number in range(len(scripts.labels))),
        "unit title": tuple(unit_title(card, pack) for card in range(len(card_rows(pack)) + 1)),
        "faction": FACTIONS,
        "owner": ("nobody", "seat_0", "seat_1", "seat_2", "seat_3"),
        "yield": ("nothing", "gold", "materials", "valuables"),
        "bank": ("none", *bank_rows(pack)),
    }


def names(kind: str, pack: Pack) -> list[str]:
    return list(_known(pack).get(kind) or fight_names(kind, pack))
