"""The numbers by which an observation shows a field. Looking them up is quicker than working them out."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure.state.terms import HIGHEST_GUARD, Location
from meeplegym.envs.games.homm3.bank.tables import ADDED, MOST_BANKS, Banks
from meeplegym.envs.kit import Array, Float32, Record, fill

FIRST_BANK = len(Location)
THEIRS, YOURS = HIGHEST_GUARD + 1, HIGHEST_GUARD + 2
_CODES = 64  # the locations, then the printed banks, and last any other bank


class FieldCodes(Record):
    # Without a black cube and with one: by location, and from FIRST_BANK by bank.
    places: Annotated[Array[Annotated[Array[Float32], FIRST_BANK + MOST_BANKS]], 2]
    holders: Annotated[Array[Float32], YOURS + 1]  # by the guards' level, and then THEIRS and YOURS


def field_codes(banks: Banks) -> FieldCodes:
    table, of_banks = FieldCodes(), (bank.printed for bank in banks.banks)
    codes = [*Location, *(_CODES - 1 if printed == ADDED else FIRST_BANK + 1 + printed for printed in of_banks)]
    for places, sign in zip(table.places, (1, -1), strict=True):
        fill(places, (sign * code / _CODES for code in codes))
    fill(table.holders, [*(level / 8 for level in range(THEIRS)), -1.0, 1.0])
    return table
