"""Who is ahead in a fight."""

from meeplegym.envs.games.homm3.combat.rules.units import army, card_of, hp_left, spare_hp
from meeplegym.envs.games.homm3.combat.state import Combat, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE
from meeplegym.envs.kit import rule


@rule
def strength(tables: CombatTables, unit: Unit) -> int:
    """A rough measure of what a unit still adds to a fight. Being on the board at all counts as 2 HP."""
    if unit.card == NO_CARD or unit.standing == Standing.RESERVE:
        return 0
    card = card_of(tables, unit)
    return (card.attack + card.defense + 1) * (hp_left(tables, unit) + spare_hp(tables, unit) + 2)


@rule
def balance(combat: Combat, tables: CombatTables, side: int) -> float:
    """From -1 to 1: how much of the strength in the fight is this side's."""
    ours = theirs = 0
    for place in range(SIDE_SIZE):
        ours += strength(tables, army(combat, side)[place])
        theirs += strength(tables, army(combat, 1 - side)[place])
    return (ours - theirs) / max(ours + theirs, 1)
