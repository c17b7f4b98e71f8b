"""Entering a field: its guards, its flag, and the visit."""

from meeplegym.envs.games.homm3.adventure.events import BANKS_WON, AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import battles, endings, movement, scripts, story
from meeplegym.envs.games.homm3.adventure.rules.agenda import add
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, collect, level_of
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.state.terms import NO_OWNER, Foe, Location, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.combat.state import NOBODY
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.kit import Chance, announce, rule, tally

INCOME_STEPS = (5, 2, 1)  # by resource


@rule
def enter(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """Whoever holds the field must be beaten before the visit."""
    player = state.players[seat]
    field, level = state.fields[player.field], level_of(player)
    if movement.occupant(state, tables, seat, player.field) != NOBODY and are_rivals(tables):
        battles.attack_player(state, tables, seat, Foe.HERO)
    elif are_rivals(tables) and movement.is_home(field, 1 - seat):
        add(state, Do.DEFEND_TOWN, 1 - seat)
    elif field.location in (Location.BANK, Location.ENEMY_TOWN) and not movement.is_quiet(field, tables, seat):
        add(state, Do.ENGAGE, seat).foe = Foe.BANK if field.location == Location.BANK else Foe.GARRISON
    elif field.guard >= level:
        add(state, Do.ENGAGE, seat).foe = Foe.GUARDS
        if field.guard == level:
            add(state, Do.PLAY_NOW, seat).moment = Moment.EQUAL_GUARD
    else:
        if field.guard > 0:
            announce(chance, AdventureEvent.QUICK, seat)
        add(state, Do.CLAIM, seat)


@rule
def yield_of(field: Field) -> int:
    """The resource whose income a flag here raises, or -1."""
    return field.location - Location.GOLD_MINE if endings.is_mine(field) else field.yields - 1


@rule
def settle(state: State, seat: int, resource: int, chance: Chance) -> None:
    field = state.fields[state.players[seat].field]
    if field.location == Location.SETTLEMENT and field.yields == 0:  # a script could ask anywhere, and twice
        announce(chance, AdventureEvent.SETTLE, seat, resource)
        field.yields = resource + 1
        state.players[seat].income[resource] += 1


@rule
def pays_at_once(state: State, tables: Tables, mine: int, first: bool) -> bool:
    return first and (tables.flooded_capture_pays or not endings.is_flooded(state, tables, mine))


@rule
def _flag(state: State, tables: Tables, seat: int, field: Field, chance: Chance) -> None:
    player, resource, first = state.players[seat], yield_of(field), field.owner == NO_OWNER
    announce(chance, AdventureEvent.FLAG, seat, player.field, field.location)
    if not first and resource >= Resource.GOLD:
        state.players[field.owner - 1].income[resource] -= 1
        announce(chance, AdventureEvent.INCOME_LOST, field.owner - 1, resource)
    field.owner = seat + 1
    field.yields = 0
    if field.location == Location.SETTLEMENT:
        scripts.add_steps(state, tables, seat, tables.visits[field.location] if first else tables.captured_settlement)
    elif endings.is_mine(field):
        player.income[resource] += 1
        announce(chance, AdventureEvent.SETTLE, seat, resource)
        if pays_at_once(state, tables, player.field, first):
            collect(state, seat, resource, INCOME_STEPS[resource], chance)


@rule
def claim(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """The hero has the field, and visits it."""
    player = state.players[seat]
    field = state.fields[player.field]
    location = field.location
    # The project's ruling: else a hero could step between two Stables for ever.
    between_stables = location == Location.STABLES and state.fields[player.footing].location == Location.STABLES
    player.footing = player.field
    field.guard = 0
    if between_stables or movement.is_quiet(field, tables, seat):
        return
    if location in (Location.OBELISK, Location.ENEMY_TOWN):
        field.cubes |= 1 << seat
        announce(chance, AdventureEvent.FLAG, seat, player.field, location)
        if location == Location.OBELISK and tables.scenario == Scenario.BREAKOUT:
            add(state, Do.TOKEN, seat).amount = 1
    elif location < Location.STABLES:
        _flag(state, tables, seat, field, chance)
    elif location == Location.BANK:
        field.used = True
        tally(chance, BANKS_WON, seat)
        add(state, Do.RUN, seat).script = tables.rewards[field.bank - 1]
        if tables.scenario != Scenario.BREAKOUT:
            add(state, Do.TOKEN, seat).amount = 1
    else:
        island = tables.scenario == Scenario.ISLAND
        field.used = location > Location.BANK or (island and location == Location.TRADING_POST)
        paragraph = story.paragraph_for(state.story, location, player.field) if island else 0
        add(state, Do.RUN, seat).script = tables.paragraphs[paragraph] if paragraph > 0 else tables.visits[location]
    endings.check_victory(state, tables)
