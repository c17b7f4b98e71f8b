"""Reading a warrior's dial and surroundings. A set of warriors is a number with a bit for each."""

from meeplegym.envs.games.mage_knight.board import in_front
from meeplegym.envs.games.mage_knight.deck import Card, Treasure
from meeplegym.envs.games.mage_knight.figures import INCHES_PER_HEX, TOP_LEVEL, Ability, Click, Figure
from meeplegym.envs.games.mage_knight.state import ARMY_SIZE, NOBODY, State, Tables, Warrior
from meeplegym.envs.kit import rule

EXHAUSTED = 2


@rule
def seat_of(who: int) -> int:
    return (who - 1) // ARMY_SIZE


@rule
def army(seat: int) -> int:
    return ((1 << ARMY_SIZE) - 1) << (1 + seat * ARMY_SIZE)


@rule
def among(warriors: int, who: int) -> bool:
    return (warriors >> who) & 1 == 1


@rule
def figure_of(state: State, tables: Tables, who: int) -> Figure:
    return tables.figures[state.warriors[who].figure]


@rule
def click_number(warrior: Warrior) -> int:
    """A hero's five levels are the first five clicks, with the top level first."""
    return warrior.wounds + (TOP_LEVEL - warrior.level if warrior.level > 0 else 0)


@rule
def dial(state: State, tables: Tables, who: int) -> Click:
    return figure_of(state, tables, who).clicks[click_number(state.warriors[who])]


@rule
def has(state: State, tables: Tables, who: int, ability: int) -> bool:
    return (dial(state, tables, who).abilities >> ability) & 1 == 1


@rule
def life(state: State, tables: Tables, who: int) -> int:
    """The clicks that would eliminate it."""
    return figure_of(state, tables, who).length - click_number(state.warriors[who])


@rule
def points(state: State, tables: Tables, who: int) -> int:
    return figure_of(state, tables, who).points[state.warriors[who].level]


@rule
def whereabouts(state: State, who: int) -> int:
    """A captive is wherever its captor is."""
    captor = state.warriors[who].captor
    return state.warriors[who if captor == NOBODY else captor].hex


@rule
def around(state: State, tables: Tables, place: int) -> int:
    """The warriors in base contact with a hex."""
    found = 0
    for neighbour in tables.board.spots[place].neighbours:
        found |= 1 << state.index.occupant[neighbour]
    return found & ~(1 << NOBODY)


@rule
def friends_touching(state: State, tables: Tables, who: int) -> int:
    return around(state, tables, state.warriors[who].hex) & army(seat_of(who))


@rule
def enemies_touching(state: State, tables: Tables, who: int) -> int:
    return around(state, tables, state.warriors[who].hex) & ~army(seat_of(who))


@rule
def faces(state: State, tables: Tables, who: int, other: int) -> bool:
    """Whether its front arc touches the other warrior."""
    return in_front(tables.board, state.warriors[who].hex, state.warriors[who].facing, state.warriors[other].hex)


@rule
def bonus(state: State, tables: Tables, who: int, chest: int) -> Treasure:
    """What one chest gives this warrior. The trap's position gives nothing."""
    held = state.chests[chest]
    return tables.treasures[held.treasure if held.holder == who and not held.declined else 0]


@rule
def speed_of(state: State, tables: Tables, who: int) -> int:
    """In inches."""
    speed = dial(state, tables, who).speed
    if among(state.index.carriers, who):
        for chest in range(tables.chests):
            speed += bonus(state, tables, who, chest).speed
    return speed + (INCHES_PER_HEX if state.card == Card.DRY_ROADS and seat_of(who) == state.turn else 0)


@rule
def attack_of(state: State, tables: Tables, who: int) -> int:
    attack = dial(state, tables, who).attack
    if among(state.index.carriers, who):
        for chest in range(tables.chests):
            attack += bonus(state, tables, who, chest).attack
    return attack + (1 if state.card == Card.WAR_CRY and seat_of(who) == state.turn else 0)


@rule
def defense_bonus(state: State, tables: Tables, who: int) -> int:
    total = 0
    if among(state.index.carriers, who):
        for chest in range(tables.chests):
            total += bonus(state, tables, who, chest).defense
    return total


@rule
def is_ready(state: State, who: int) -> bool:
    warrior = state.warriors[who]
    return not warrior.done and warrior.fatigue < EXHAUSTED


@rule
def can_move(state: State, tables: Tables, who: int) -> bool:
    return is_ready(state, who) and (state.actions > 0 or has(state, tables, who, Ability.QUICKNESS))


@rule
def can_fight(state: State, tables: Tables, who: int) -> bool:
    """Whether it may do more than move."""
    if state.actions == 0 or not is_ready(state, who) or state.index.captive[who] != NOBODY:
        return False
    return not has(state, tables, who, Ability.DEMORALIZED)


@rule
def last_in_line(state: State) -> int:
    last = state.pending.warrior
    for follower in state.pending.followers:
        if follower != NOBODY:
            last = follower
    return last


@rule
def followers(state: State) -> int:
    found = 0
    for follower in state.pending.followers:
        found |= 1 << follower
    return found & ~(1 << NOBODY)
