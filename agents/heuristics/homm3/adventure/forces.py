"""How strong an army is: the damage that it deals in a round, times the damage that it can take."""

from meeplegym.envs.games.homm3.adventure.state.records import Field, Player
from meeplegym.envs.games.homm3.adventure.state.terms import ARMY_SLOTS, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.state import TOWER_ATTACK, TOWER_DEFENSE, TOWER_HP
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, Kind
from meeplegym.envs.kit import Record, holds, rule

# The mean Attack, Defense and HP of the bronze, silver and gold neutral decks.
_ATTACK, _DEFENSE, _LIFE = (2.1, 3.1, 4.2), (0.2, 0.9, 1.6), (3.4, 4.6, 6.3)
_WALLS = 3.0  # in HP


class Force(Record):
    """Sums over the units."""

    units: float
    attack: float
    defense: float
    life: float
    worth: float


@rule
def enlist(force: Force, tables: Tables, number: int, stacked: bool) -> None:
    card = tables.combat.units.cards[number]
    twice = card.powers[Ability.DOUBLE_SHOT].amount + card.powers[Ability.DOUBLE_STRIKE].amount
    force.units += 1
    force.attack += card.attack + 0.4 * (card.kind == Kind.RANGED) + twice
    force.attack += 0.7 * card.powers[Ability.IGNORE_RETALIATION].amount
    force.defense += card.defense
    force.life += card.hp * (2 if stacked else 1) + tables.combat.units.cards[card.few].hp
    force.worth += card.worth


@rule
def muster(force: Force, player: Player, tables: Tables, changed: int, bought: int) -> None:
    """The five dearest units, after buying a card in one slot (or in none, for -1)."""
    taken = 0
    for _ in range(SIDE_SIZE):
        best, best_card, dearest = 0, NO_CARD, -1
        for slot in range(ARMY_SLOTS):
            card = bought if slot == changed else player.army[slot].card
            worth = tables.combat.units.cards[card].worth * (2 if player.army[slot].stacked else 1)
            if card != NO_CARD and worth > dearest and not holds(taken, slot):
                best, best_card, dearest = slot, card, worth
        if best_card != NO_CARD:
            taken |= 1 << best
            enlist(force, tables, best_card, player.army[best].stacked)


@rule
def fortify(force: Force) -> None:
    """The Arrow Tower, and a round of its shots while the attacker breaks through."""
    force.units += 1
    force.attack += TOWER_ATTACK + 0.4
    force.defense += TOWER_DEFENSE / 2
    force.life += TOWER_HP + _WALLS


@rule
def guards_of(force: Force, tables: Tables, field: Field) -> None:
    if field.location == Location.BANK:
        for place in range(SIDE_SIZE - 1):
            enlist(force, tables, tables.banks.banks[field.bank - 1].guards.units[place].card, place < tables.stacks)
    elif field.location == Location.ENEMY_TOWN:
        for place in range(piles.size(tables.garrison)):
            enlist(force, tables, tables.garrison[place], False)
    for tier in range(len(_LIFE)):
        count = tables.guards[field.guard][tier]
        force.units += count
        force.attack += count * _ATTACK[tier]
        force.defense += count * _DEFENSE[tier]
        force.life += count * _LIFE[tier]


@rule
def damage(force: Force, foe: Force) -> float:
    return max(force.attack - force.units * foe.defense / foe.units, 0.4 * force.units)


@rule
def advantage(force: Force, foe: Force, cards: int) -> float:
    """1 for an even fight. Each card is worth about one point of damage, dealt or saved."""
    ours = damage(force, foe) * (force.life + 0.5 * cards)
    return ours / (damage(foe, force) * max(foe.life - 0.7 * cards, 1.0))


@rule
def odds(edge: float) -> float:
    return edge * edge * edge / (1 + edge * edge * edge)


@rule
def might(force: Force) -> float:
    """Against a typical strong enemy, with Attack 4.5 and Defense 1.2."""
    return max(force.attack - 1.2 * force.units, 0.5) * force.life / max(4.5 - force.defense / force.units, 0.5)
