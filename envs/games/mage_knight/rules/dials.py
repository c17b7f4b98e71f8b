"""What a warrior's combat dial shows, with the bonuses of chests and cards."""

from meeplegym.envs.games.mage_knight.rules.warriors import friends_touching, is_ready, seat_of
from meeplegym.envs.games.mage_knight.state import NOBODY, State, Warrior
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import Card, Effect
from meeplegym.envs.games.mage_knight.tables.figures import TOP_LEVEL, Ability, Click, Figure
from meeplegym.envs.kit import holds, members, rule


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
    return holds(dial(state, tables, who).abilities, ability)


@rule
def those_with(state: State, tables: Tables, warriors: int, ability: int) -> int:
    found = 0
    for who in members(warriors):
        if has(state, tables, who, ability):
            found |= 1 << who
    return found


@rule
def life(state: State, tables: Tables, who: int) -> int:
    """The clicks that would eliminate it."""
    return figure_of(state, tables, who).length - click_number(state.warriors[who])


@rule
def points(state: State, tables: Tables, who: int) -> int:
    return figure_of(state, tables, who).points[state.warriors[who].level]


@rule
def chests_in_use(state: State, who: int) -> int:
    """A bit for each chest whose bonuses it has."""
    found = 0
    if holds(state.index.carriers, who):
        for number, chest in enumerate(state.chests):
            if chest.holder == who and not chest.declined:
                found |= 1 << number
    return found


@rule
def drawn(state: State, tables: Tables) -> Card:
    """This turn's Conquest card, which has no effect until one is drawn."""
    return tables.deck.cards[state.card]


@rule
def _card_bonus(state: State, tables: Tables, who: int, effect: int) -> int:
    card = drawn(state, tables)
    return card.amount if card.effect == effect and seat_of(who) == state.turn else 0


@rule
def speed_of(state: State, tables: Tables, who: int) -> int:
    """In inches."""
    speed = dial(state, tables, who).speed
    for chest in members(chests_in_use(state, who)):
        speed += tables.treasures[state.chests[chest].treasure].speed
    return speed + _card_bonus(state, tables, who, Effect.DRY_ROADS)


@rule
def attack_of(state: State, tables: Tables, who: int) -> int:
    attack = dial(state, tables, who).attack
    for chest in members(chests_in_use(state, who)):
        attack += tables.treasures[state.chests[chest].treasure].attack
    return attack + _card_bonus(state, tables, who, Effect.WAR_CRY)


@rule
def defense_of(state: State, tables: Tables, who: int) -> int:
    """A touching Defender lends its own, if that is higher."""
    defense = dial(state, tables, who).defense
    for defender in members(those_with(state, tables, friends_touching(state, tables, who), Ability.DEFEND)):
        defense = max(defense, dial(state, tables, defender).defense)
    for chest in members(chests_in_use(state, who)):
        defense += tables.treasures[state.chests[chest].treasure].defense
    return defense


@rule
def can_move(state: State, tables: Tables, who: int) -> bool:
    return is_ready(state, who) & ((state.actions > 0) | has(state, tables, who, Ability.QUICKNESS))


@rule
def can_fight(state: State, tables: Tables, who: int) -> bool:
    """Whether it may do more than move."""
    if state.actions == 0 or not is_ready(state, who) or state.index.captive[who] != NOBODY:
        return False
    return not has(state, tables, who, Ability.DEMORALIZED)
