"""Moving on the map, and what entering a field leads to."""

from meeplegym.envs.games.homm3.adventure import goals, story
from meeplegym.envs.games.homm3.adventure.agenda import add, are_rivals, earn, level_of, offer_value, run_script
from meeplegym.envs.games.homm3.adventure.state import (
    BANKS_WON,
    NO_OWNER,
    SPOTS,
    Do,
    Field,
    Foe,
    Location,
    News,
    Offer,
    Resource,
    State,
)
from meeplegym.envs.games.homm3.adventure.tables import Scenario, Tables
from meeplegym.envs.games.homm3.combat.rules.board import holds
from meeplegym.envs.games.homm3.combat.state import NOBODY
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.kit import Chance, announce, rule, tally

INCOME_STEPS = (5, 2, 1)  # by resource
TOWN_DEFENCE = 8


@rule
def occupant(state: State, tables: Tables, seat: int, number: int) -> int:
    """The other seat whose hero stands on a field."""
    for other in range(tables.players):
        if other != seat and state.players[other].field == number:
            return other
    return NOBODY


@rule
def is_open(state: State, tables: Tables, start: int, end: int) -> bool:
    """Whether a hero can walk from one field to the next, whoever stands there."""
    if end < 0 or state.fields[end].location <= Location.BLOCKED:
        return False
    if (state.fields[start].sealed or state.fields[end].sealed) and start // SPOTS != end // SPOTS:
        return False
    return state.fields[end].location != Location.ENEMY_TOWN or goals.town_is_open(state, tables)


@rule
def may_step(state: State, tables: Tables, seat: int, end: int) -> bool:
    player = state.players[seat]
    if player.flying and end >= 0 and state.fields[end].location not in (Location.UNKNOWN, Location.ENEMY_TOWN):
        return True
    return is_open(state, tables, player.field, end)


@rule
def may_stop(state: State, tables: Tables, seat: int, number: int) -> bool:
    """An ally's field, and a Sanctuary that shelters somebody, can only be crossed."""
    location = state.fields[number].location
    if occupant(state, tables, seat, number) != NOBODY:
        return are_rivals(tables) and location != Location.SANCTUARY
    return location != Location.BLOCKED


@rule
def is_quiet(field: Field, tables: Tables, seat: int) -> bool:
    """Whether nothing would happen to a hero here."""
    if field.location in (Location.OBELISK, Location.ENEMY_TOWN):
        return holds(field.cubes, seat)
    flagged = field.owner == seat + 1 or (field.owner != NO_OWNER and not are_rivals(tables))
    return flagged or field.used or field.location <= Location.SANCTUARY


@rule
def is_home(field: Field, seat: int) -> bool:
    return field.owner == seat + 1 and field.location in (Location.TOWN, Location.SETTLEMENT)


@rule
def offer_homes(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    for number in range(tables.map.tiles * SPOTS):
        if is_home(state.fields[number], seat):
            offer_value(offer, number)


@rule
def offer_strolls(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    here = state.players[seat].field
    for end in tables.map.neighbours[here]:
        free = is_open(state, tables, here, end) and occupant(state, tables, seat, end) == NOBODY
        if free and is_quiet(state.fields[end], tables, seat):
            offer_value(offer, end)


@rule
def put(state: State, seat: int, number: int, chance: Chance) -> None:
    """Move a hero with no visit."""
    player = state.players[seat]
    if player.field != number:
        announce(chance, News.STEP, seat, number)
    player.field = player.footing = number


@rule
def step(state: State, tables: Tables, seat: int, end: int, chance: Chance) -> None:
    player = state.players[seat]
    player.moves -= 1
    player.field = end
    announce(chance, News.STEP, seat, end)
    if not player.flying and may_stop(state, tables, seat, end):
        add(state, Do.ENTER, seat)


@rule
def enter(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """Whoever holds the field must be beaten before the visit."""
    player = state.players[seat]
    field, level = state.fields[player.field], level_of(player)
    if occupant(state, tables, seat, player.field) != NOBODY and are_rivals(tables):
        add(state, Do.ENGAGE, seat, Foe.HERO)
    elif are_rivals(tables) and is_home(field, 1 - seat):
        add(state, Do.DEFEND_TOWN, 1 - seat)
    elif field.location in (Location.BANK, Location.ENEMY_TOWN) and not is_quiet(field, tables, seat):
        add(state, Do.ENGAGE, seat, Foe.BANK if field.location == Location.BANK else Foe.GARRISON)
    elif field.guard >= level:
        add(state, Do.ENGAGE, seat, Foe.GUARDS)
        if field.guard == level:
            add(state, Do.PLAY_NOW, seat, Moment.EQUAL_GUARD)
    else:
        if field.guard > 0:
            announce(chance, News.QUICK, seat)
        add(state, Do.CLAIM, seat)


@rule
def yield_of(field: Field) -> int:
    """The resource whose income a flag here raises, or -1."""
    return field.location - Location.GOLD_MINE if goals.is_mine(field) else field.yields - 1


@rule
def settle(state: State, seat: int, resource: int) -> None:
    state.fields[state.players[seat].field].yields = resource + 1
    state.players[seat].income[resource] += 1


@rule
def _flag(state: State, tables: Tables, seat: int, field: Field, chance: Chance) -> None:
    player, resource, first = state.players[seat], yield_of(field), field.owner == NO_OWNER
    announce(chance, News.FLAG, seat, player.field, field.location)
    if not first and resource >= Resource.GOLD:
        state.players[field.owner - 1].income[resource] -= 1
    field.owner = seat + 1
    field.yields = 0
    if field.location == Location.SETTLEMENT:
        run_script(state, tables, seat, tables.visits[field.location] if first else tables.captured_settlement)
    elif goals.is_mine(field):
        player.income[resource] += 1
        earn(player, resource, INCOME_STEPS[resource] * first)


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
    if between_stables or is_quiet(field, tables, seat):
        return
    if location in (Location.OBELISK, Location.ENEMY_TOWN):
        field.cubes |= 1 << seat
        announce(chance, News.FLAG, seat, player.field, location)
        if location == Location.OBELISK and tables.scenario == Scenario.BREAKOUT:
            add(state, Do.TOKEN, seat, 1)
    elif location < Location.STABLES:
        _flag(state, tables, seat, field, chance)
    elif location == Location.BANK:
        field.used = True
        tally(chance, BANKS_WON, seat)
        add(state, Do.RUN, seat, tables.rewards[field.bank - 1])
        if tables.scenario != Scenario.BREAKOUT:
            add(state, Do.TOKEN, seat, 1)
    else:
        island = tables.scenario == Scenario.ISLAND
        field.used = location > Location.BANK or (island and location == Location.TRADING_POST)
        paragraph = story.paragraph_for(state.story, location, player.field) if island else 0
        add(state, Do.RUN, seat, tables.paragraphs[paragraph] if paragraph > 0 else tables.visits[location])
    goals.check_victory(state, tables)
