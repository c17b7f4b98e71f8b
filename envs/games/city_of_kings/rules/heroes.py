"""A hero's stats, Action tokens, experience and wounds."""

from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.state import Hero, Piece, State
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.records import Goods, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Character, Charge, Stat, Strength, Terrain
from meeplegym.envs.kit import Chance, announce, hits, lowest_bit, rule, tally


@rule
def stat(tables: Tables, hero: Hero, which: int) -> int:
    return tables.tracks[which].values[hero.raised[which]]


@rule
def health_left(tables: Tables, hero: Hero) -> int:
    return stat(tables, hero, Stat.HEALTH) - hero.damage


@rule
def in_range(tables: Tables, hero: Hero) -> int:
    return tables.within[hero.tile][stat(tables, hero, Stat.RANGE)]


@rule
def luck(tables: Tables, hero: Hero, chance: Chance) -> int:
    """Each Luck die adds 1 on half of its faces."""
    dice = stat(tables, hero, Stat.LUCK)
    if dice == 0:
        return 0
    added = hits(chance, dice, 1, 2)
    announce(chance, Event.LUCK, added)
    return added


@rule
def raise_stat(state: State, tables: Tables, which: int, chance: Chance) -> None:
    hero = state.heroes[state.mover]
    hero.stat_points -= 1
    hero.raised[which] += 1
    announce(chance, Event.RAISE, state.mover, which, stat(tables, hero, which))


@rule
def cure(state: State, seat: int, chance: Chance) -> None:
    if state.heroes[seat].poison != Strength.NONE:
        state.heroes[seat].poison = Strength.NONE
        announce(chance, Event.CURE, seat)


@rule
def raisable(tables: Tables, hero: Hero) -> int:
    """One bit for each stat that is not at the end of its track."""
    stats = 0
    for which in range(terms.STATS):
        stats |= int(hero.raised[which] < tables.tracks[which].steps) << which
    return stats


@rule
def open_spaces(state: State, tables: Tables) -> int:
    """One bit for each space that can still take an Action token this turn."""
    spaces = 0
    for space in range(terms.SPACES):
        spaces |= int(state.turn.used[space] < tables.spaces[space]) << space
    return spaces if state.turn.tokens > 0 else 0


@rule
def place_action_token(state: State, space: int) -> None:
    state.turn.tokens -= 1
    state.turn.used[space] += 1


@rule
def end_move(state: State) -> None:
    state.turn.walker = Piece.NONE
    state.turn.steps = 0


@rule
def barn_has(state: State, goods: Goods) -> bool:
    enough = True
    for resource in range(terms.RESOURCES):
        enough &= state.barn[resource] >= goods[resource]
    return enough


@rule
def store_in_barn(state: State, resource: int, amount: int, chance: Chance) -> None:
    state.barn[resource] = min(state.barn[resource] + amount, terms.MOST_IN_BARN)
    announce(chance, Event.UNLOAD, resource, amount)


@rule
def pay_from_barn(state: State, goods: Goods, chance: Chance) -> None:
    for resource in range(terms.RESOURCES):
        if goods[resource] > 0:
            state.barn[resource] -= goods[resource]
            announce(chance, Event.PAY, resource, goods[resource])


@rule
def gain_experience(state: State, tables: Tables, amount: int, chance: Chance) -> None:
    """The party shares one track. Each box gives every hero a Skill token or else a stat point."""
    for _ in range(min(amount, terms.MOST_EXPERIENCE - state.experience)):
        state.experience += 1
        for seat in range(tables.heroes):
            if tables.gives_skill[state.experience]:
                state.heroes[seat].skill_tokens += 1
            else:
                state.heroes[seat].stat_points += 1
    if amount > 0:
        announce(chance, Event.EXPERIENCE, state.experience)


@rule
def tally_for_all(tables: Tables, chance: Chance, statistic: int) -> None:
    for seat in range(tables.heroes):
        tally(chance, statistic, seat)


@rule
def can_spend(state: State, tables: Tables, seat: int, charge: int) -> bool:
    """Only Rapuil spends Charge tokens, and only on Chelon's tile."""
    together = state.chelon.tile == state.heroes[seat].tile
    return state.chelon.charges[charge] > 0 and together and tables.sheets[seat].character == Character.RAPUIL


@rule
def harm(hero: Hero, amount: int) -> None:
    """Damage waits in `incoming` until `take_damage`, so that Shield tokens can meet it whatever its source."""
    hero.incoming += max(amount - hero.ward, 0)


@rule
def awaits_shield(state: State, tables: Tables, seat: int) -> bool:
    return state.heroes[seat].incoming > 0 and can_spend(state, tables, seat, Charge.SHIELD)


@rule
def take_damage(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """At 0 health a hero costs 1 Morale, and is back in the City, healed."""
    hero = state.heroes[seat]
    announce(chance, Event.HURT, seat, hero.incoming)
    hero.damage += hero.incoming
    hero.incoming = 0
    if health_left(tables, hero) > 0:
        return
    state.morale = max(state.morale - 1, 0)
    hero.tile = lowest_bit(state.terrain[Terrain.CITY])
    hero.damage = 0
    hero.poison = Strength.NONE
    hero.fleeing = False
    if seat == state.turn.seat:
        end_move(state)
        stop_placing(state)
    announce(chance, Event.DEFEAT, seat, state.morale)
    tally(chance, Statistic.DEFEATS, seat)


@rule
def stop_placing(state: State) -> None:
    state.turn.placing = False
    state.turn.placed = 0
