"""What is true of every adventure, and so must be true of a hand-written one."""

from meeplegym.envs.games.homm3.adventure.agenda import pending
from meeplegym.envs.games.homm3.adventure.decks import MOST_EXPERIENCE
from meeplegym.envs.games.homm3.adventure.engine import is_fighting
from meeplegym.envs.games.homm3.adventure.scripts import MOST_SCRIPTS
from meeplegym.envs.games.homm3.adventure.state import (
    ARMY_SLOTS,
    MOST_TASKS,
    NEUTRAL_TIERS,
    NO_OWNER,
    SIDES,
    SPOTS,
    Deck,
    Do,
    Field,
    Foe,
    Keyword,
    Location,
    Player,
    Resource,
    State,
    Task,
)
from meeplegym.envs.games.homm3.adventure.tables import GUARDS, Tables
from meeplegym.envs.games.homm3.adventure.tasks import MOST_TOKENS
from meeplegym.envs.games.homm3.adventure.tiles import HIDDEN
from meeplegym.envs.games.homm3.adventure.town import units_in_army
from meeplegym.envs.games.homm3.combat import invariants as combat_invariants
from meeplegym.envs.games.homm3.heroes.tables.cards import MOST_HERO_CARDS
from meeplegym.envs.games.homm3.tables.units import MOST_CARDS, NO_CARD, SIDE_SIZE, UNITS_PER_FACTION
from meeplegym.envs.kit import require, rule

_LEVELS, _KEYWORDS, _DECKS, _RESOURCES = len(GUARDS), len(Keyword), len(Deck), len(Resource)


@rule
def _check_player(state: State, tables: Tables, player: Player) -> None:
    for number in (player.field, player.footing):
        require(state.fields[number].location != Location.UNKNOWN, "a hero stands on a revealed field")
    require(0 <= player.moves <= 30 and 0 <= player.tokens <= MOST_TOKENS, "moves are 0 to 30, and tokens 0 to 10")
    require(0 <= player.experience <= MOST_EXPERIENCE, "experience is from 0 to 12")
    require(min(player.discount, player.barters) >= 0 and 0 <= player.wisdom <= SIDE_SIZE, "a card's effect is off")
    for resource in range(_RESOURCES):
        require(
            min(player.resources[resource], player.income[resource]) >= 0, "resources and income cannot be negative"
        )
    require(units_in_army(player) > 0, "an army has at least one unit")
    for slot in range(UNITS_PER_FACTION):
        few, card = tables.combat.units.recruits[player.faction][slot], player.army[slot].card
        require(card in (NO_CARD, few, tables.combat.units.cards[few].pack), "the first seven slots are the faction's")


@rule
def _check_field(tables: Tables, field: Field) -> None:
    require(0 <= field.guard <= _LEVELS, "guards are of level 1 to 5")
    require((field.location == Location.BANK) == (field.bank > 0), "a bank, and only a bank, says which it is")
    flaggable = Location.TOWN <= field.location < Location.STABLES
    require(field.owner == NO_OWNER or (flaggable and field.owner <= tables.players), "no seat can own this field")
    require(0 <= field.cubes < 1 << tables.players, "cubes has a bit for each seat")


@rule
def _limit_of(tables: Tables, do: Do) -> int:
    """One more than the largest first argument that a task can take; 0 for an amount."""
    if do in (Do.RUN, Do.ROLL, Do.CHOICE, Do.KEEP_DIE):
        return MOST_SCRIPTS
    if do in (Do.REVEAL, Do.BANK_TOKEN, Do.ROTATE, Do.PLACE_BANK):
        return tables.map.tiles
    if do in (Do.TURN_UP, Do.LOOK, Do.SEARCH, Do.KEEP_CARD, Do.SETTLE):
        return _DECKS
    if do in (Do.GAIN, Do.EMPOWER, Do.PORTAL, Do.BARTER_FOR):
        return MOST_HERO_CARDS
    if do in (Do.DRAW_UNIT, Do.REINFORCE):
        return NEUTRAL_TIERS
    return MOST_CARDS if do == Do.UNIT else _KEYWORDS if do == Do.NOTE else 0


@rule
def _check_task(state: State, tables: Tables, task: Task) -> None:
    require(task.do != Do.NOTHING and 0 <= task.seat < tables.players, "a task needs a `do` and a seat that exists")
    limit = _limit_of(tables, task.do)
    require(0 <= task.a < limit if limit > 0 else abs(task.a) < 100, "a task's first argument is out of range")
    require(min(task.b, task.c) >= 0 and max(task.b, task.c) < MOST_SCRIPTS, "a task's argument is out of range")
    require(task.do not in (Do.SEARCH, Do.LOOK) or task.b <= SIDE_SIZE, "a Search shows at most 5 cards")
    needs_battle = Do.MUSTER <= task.do <= Do.AFTER_ROUND or task.do in (Do.BANK_GUARDS, Do.STACK, Do.EXTEND)
    require(not needs_battle or state.battle.foe != Foe.NONE, "this task belongs to a battle")


@rule
def invariants(state: State, tables: Tables) -> None:
    require(0 <= state.round <= tables.rounds + 1, "the round is beyond the scenario's last")
    require(0 <= state.turn < tables.players, "the turn is a seat's")
    require(0 <= state.depth <= MOST_TASKS - 16, "the agenda is too long")
    for index in range(state.depth):
        _check_task(state, tables, state.agenda[index])
    for seat in range(tables.players):
        if state.round > 0 or state.tiles[seat].face != HIDDEN:
            _check_player(state, tables, state.players[seat])
    faces = 0
    for tile, laid in enumerate(state.tiles):
        require(laid.face == HIDDEN or (tile < tables.map.tiles and faces >> laid.face & 1 == 0), "a tile is laid once")
        require(0 <= laid.turn < SIDES, "a tile is turned by 0 to 5 sixths")
        faces |= 1 << laid.face
        for number in range(tile * SPOTS, (tile + 1) * SPOTS):
            _check_field(tables, state.fields[number])
            require(laid.face != HIDDEN or state.fields[number].location == Location.UNKNOWN, "a hidden tile is blank")
    for slot in state.battle.troops:
        require(0 <= slot <= ARMY_SLOTS, "a unit in a battle comes from an army slot")
    if is_fighting(state):
        require(
            state.battle.foe != Foe.NONE and pending(state) != Do.NOTHING, "a fight needs a foe, and a task after it"
        )
    combat_invariants.check(state.combat, tables.combat)
    combat_invariants.check_cards(state.combat, state.heroes, tables.combat)
