"""Moving a hero on the map."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import endings
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import NO_OWNER, SPOTS, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.state import NOBODY
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.kit import Chance, announce, holds, rule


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
    return state.fields[end].location != Location.ENEMY_TOWN or endings.town_is_open(state, tables)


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
    flagged = field.owner == seat + 1 if are_rivals(tables) else field.owner != NO_OWNER
    return flagged | field.used | (field.location <= Location.SANCTUARY)


@rule
def is_home(field: Field, seat: int) -> bool:
    return field.owner == seat + 1 and field.location in (Location.TOWN, Location.SETTLEMENT)


@rule
def has_home(state: State, tables: Tables, seat: int) -> bool:
    for number in range(tables.map.tiles * SPOTS):
        if is_home(state.fields[number], seat):
            return True
    return False


@rule
def offer_homes(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    """A home on which another hero stands is a last resort for a beaten hero, and none for a Town Portal."""
    offer.may_pass = False
    for occupied in (False, True):
        for number in range(tables.map.tiles * SPOTS):
            is_own = is_home(state.fields[number], task.seat)
            if is_own and (occupied or occupant(state, tables, task.seat, number) == NOBODY):
                new_choice(offer).field = number
        if offer.count > 0 or task.card != NO_HERO_CARD:
            return


@rule
def offer_strolls(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    here = state.players[seat].field
    for end in tables.map.neighbours[here]:
        free = is_open(state, tables, here, end) and occupant(state, tables, seat, end) == NOBODY
        if free and is_quiet(state.fields[end], tables, seat):
            new_choice(offer).field = end


@rule
def put(state: State, seat: int, number: int, chance: Chance) -> None:
    """Move a hero with no visit."""
    player = state.players[seat]
    if player.field != number:
        announce(chance, AdventureEvent.STEP, seat, number)
    player.field = player.footing = number


@rule
def step(state: State, tables: Tables, seat: int, end: int, chance: Chance) -> None:
    player = state.players[seat]
    player.moves -= 1
    player.field = end
    announce(chance, AdventureEvent.STEP, seat, end)
    if not player.flying and may_stop(state, tables, seat, end):
        add(state, Do.ENTER, seat)


@rule
def may_visit(state: State, tables: Tables, seat: int) -> bool:
    player = state.players[seat]
    if player.field != player.footing:
        return player.flying and may_stop(state, tables, seat, player.field)
    here = state.fields[player.field]
    return here.location == Location.TRADING_POST and not here.used and player.moves > 0


@rule
def visit(state: State, seat: int) -> None:
    """Use a Trading Post again, or land."""
    player = state.players[seat]
    if player.field == player.footing:
        player.moves -= 1
    else:
        player.flying = False
    add(state, Do.ENTER, seat)


@rule
def halt(state: State, seat: int, chance: Chance) -> None:
    """A hero that ends its turn on a field that it may only cross goes back to the last on which it could stop."""
    player = state.players[seat]
    player.flying = False
    put(state, seat, player.footing, chance)
    if player.strolls:
        add(state, Do.STROLL, seat)
