"""The blocks of an adventure's observation, and what fills them."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure.estimates import army_worth, in_gold
from meeplegym.envs.games.homm3.adventure.observation.distances import Neighbour, find_nearest
from meeplegym.envs.games.homm3.adventure.rules import army, movement, questions, siege, tiles
from meeplegym.envs.games.homm3.adventure.rules.agenda import choice_numbers, pending, top
from meeplegym.envs.games.homm3.adventure.rules.battles import side_of_seat
from meeplegym.envs.games.homm3.adventure.rules.flow import is_fighting
from meeplegym.envs.games.homm3.adventure.rules.players import level_of
from meeplegym.envs.games.homm3.adventure.state.records import HIDDEN, Field, Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import (
    FIRST_QUESTION,
    FOLLOW_UPS,
    MOST_OPTIONS,
    Choice,
    Do,
    Offer,
    Task,
)
from meeplegym.envs.games.homm3.adventure.state.terms import (
    ARMY_SLOTS,
    MOST_FIELDS,
    NO_OWNER,
    SIDES,
    SPOTS,
    Building,
    Foe,
    Keyword,
    Location,
    Resource,
)
from meeplegym.envs.games.homm3.adventure.tables.codes import FIRST_BANK, THEIRS
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.scripts import NO_SCRIPT
from meeplegym.envs.games.homm3.combat import observation as fight_observation
from meeplegym.envs.games.homm3.combat.state import TOWER_HP
from meeplegym.envs.games.homm3.heroes import observation as hero_observation
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.games.homm3.tables.units import NO_CARD, UNITS_PER_FACTION
from meeplegym.envs.kit import MOST_SEATS, Array, Float32, Record, holds, members, part, ratio, rule, scratch

Amounts = Annotated[Array[Float32], Resource]
_SCALES = (1 / 64, 1 / 16, 1 / 8)  # by resource
_FACES, _SCRIPTS, _UNIT_CARDS = 24, 176, 128  # the scales of these numbers, which leave out what a pack adds
_QUESTIONS = [do for do in Do if do >= FIRST_QUESTION and do not in FOLLOW_UPS]
_FLAGS = tuple(_QUESTIONS.index(FOLLOW_UPS.get(do, do)) if do >= FIRST_QUESTION else 0 for do in Do)
_FOLLOW_UPS = tuple(FOLLOW_UPS)


class FieldFeatures(Record):
    location: Float32  # its number in `Location`, or 32 and its bank's, over 64; negative under a black cube
    holder: Float32  # its guards' level over 8; or 1 for your flag or cube, and -1 for another's


class Purchase(Record):
    held: Float32
    shortfall: Float32  # in gold


class Option(Record):
    present: Float32
    value: Float32
    gold: Float32  # the gain of all resources, at the Trading Post's prices
    worth: Float32  # of a card or a unit; for a rotation, 1 if the blocked field would touch your hero's
    prizes: Float32  # for a rotation, the fields by your hero's to visit, less those with higher guards


class PlayerFeatures(Record):
    faction: Float32
    field: Float32
    moves: Float32
    experience: Float32
    resources: Amounts
    income: Amounts
    dwellings: Float32
    citadel: Float32
    army_worth: Float32
    hand: Float32
    morale: Float32
    tokens: Float32


class Realm(Record):
    round: Float32
    income_next: Float32
    final_round: Float32
    flood: Float32
    stacks: Float32
    your_turn: Float32
    foe: Float32
    faction: Annotated[Array[Float32], len(FACTIONS)]
    other_units: Annotated[Array[Float32], ARMY_SLOTS - UNITS_PER_FACTION]  # negative if Stacked
    built: Float32
    recruited: Float32
    studied: Float32
    flying: Float32
    discount: Float32
    deck: Float32
    keywords: Annotated[Array[Float32], Keyword]
    question: Annotated[Array[Float32], len(_QUESTIONS)]  # -1 for one that follows from this one
    subject: Float32  # the script, card, deck or tile face that the question is about; in a siege, the Tower's HP


class Observation(Record):
    allies: fight_observation.Allies
    enemies: fight_observation.Enemies
    board: fight_observation.BoardPlanes
    fight: fight_observation.Fight
    hand: hero_observation.Hand
    hero: hero_observation.Situation
    realm: Annotated[Realm, "The round, your town and story, and the pending question."]
    players: Annotated[Array[PlayerFeatures], MOST_SEATS, "You, and then the seats that follow you."]
    neighbours: Annotated[Array[Neighbour], SIDES, "The fields round your hero, clockwise from the east."]
    buildings: Annotated[Array[Purchase], Building, "Your town."]
    recruits: Annotated[Array[Purchase], UNITS_PER_FACTION, "Your faction's units: a half for a Few, 1 for a Pack."]
    options: Annotated[Array[Option], MOST_OPTIONS, "The options of the question put to you."]
    fields: Annotated[Array[FieldFeatures], MOST_FIELDS, "Seven fields for each tile; zeros until it is revealed."]


@rule
def _code(field: Field, tables: Tables) -> float:
    return tables.field_codes.places[field.used][FIRST_BANK + field.bank - 1 if field.bank > 0 else field.location]


@rule
def _observe_map(state: State, tables: Tables, seat: int, rows: Array[FieldFeatures]) -> None:
    for tile in range(tables.map.tiles):
        if state.tiles[tile].face == HIDDEN:
            continue
        fields, shown = part(state.fields, tile * SPOTS, SPOTS), part(rows, tile * SPOTS, SPOTS)
        for spot in range(SPOTS):
            field, row = fields[spot], shown[spot]
            marked, yours = field.owner | field.cubes != NO_OWNER, (field.owner == seat + 1) | holds(field.cubes, seat)
            row.location = _code(field, tables)
            row.holder = tables.field_codes.holders[THEIRS + yours if marked else field.guard]


@rule
def _observe_neighbours(state: State, tables: Tables, seat: int, rows: Array[Neighbour]) -> None:
    player = state.players[seat]
    if state.depth == 0 and state.turn == seat and player.moves > 0:
        find_nearest(state, tables, seat, rows)
    for side, number in enumerate(tables.map.neighbours[player.field]):
        if number >= 0:
            field, row = state.fields[number], rows[side]
            row.location = _code(field, tables)
            row.hidden = field.location == Location.UNKNOWN
            row.quiet = movement.is_quiet(field, tables, seat)
            row.guard = (field.guard - level_of(player) + 0.5) / 8 * (field.guard > 0)
            if field.bank > 0 and not field.used:
                row.bank = ratio(tables.banks.banks[field.bank - 1].budget, 128)
            row.flaggable = Location.ENEMY_TOWN <= field.location < Location.STABLES
            row.occupied = movement.occupant(state, tables, seat, number) >= 0


@rule
def _observe_player(state: State, tables: Tables, seat: int, row: PlayerFeatures) -> None:
    player, hero = state.players[seat], state.heroes[seat]
    row.faction = (player.faction + 1) / 8
    row.field = player.field / 128
    row.moves = min(player.moves, 8) / 8
    row.experience = player.experience / 16
    for resource in range(Resource.VALUABLES + 1):
        row.resources[resource] = min(player.resources[resource] * _SCALES[resource], 1.0)
        row.income[resource] = min(player.income[resource], 8) / 8
    row.dwellings = (player.buildings[Building.SILVER_DWELLING] + player.buildings[Building.GOLD_DWELLING]) / 2
    row.citadel = player.buildings[Building.CITADEL]
    row.army_worth = min(army_worth(player, tables), 256) / 256
    row.hand = piles.hand_size(hero) / 16
    row.morale = hero.morale
    row.tokens = player.tokens / 16


@rule
def _shortfall(player: Player, cost: Array[int]) -> float:
    held = player.resources
    return min(in_gold(max(cost[0] - held[0], 0), max(cost[1] - held[1], 0), max(cost[2] - held[2], 0)), 64) / 64


@rule
def _observe_town(player: Player, tables: Tables, shopping: bool, seen: Observation) -> None:
    costs = tables.factions[player.faction].costs
    for building, row in enumerate(seen.buildings):
        row.held = player.buildings[building]
        if shopping:
            row.shortfall = _shortfall(player, costs[building]) * (not player.buildings[building])
    for slot, row in enumerate(seen.recruits):
        card = army.next_card(player, tables, slot)
        row.held = ((player.army[slot].card != NO_CARD) + (card == NO_CARD)) / 2
        if shopping:
            row.shortfall = _shortfall(player, tables.terms[card].cost)


@rule
def _observe_rotation(state: State, tables: Tables, task: Task, turn: int, row: Option) -> None:
    player = state.players[task.seat]
    for spot in range(1, SPOTS):
        field = tables.map.faces[state.tiles[task.tile].face].fields[spot]
        for number in tables.map.neighbours[player.field]:
            if number == task.tile * SPOTS + tiles.turned(spot, turn):
                row.worth += field.location == Location.BLOCKED
                row.prizes += -0.25 if field.guard > level_of(player) else 0.25 * (field.location > Location.SANCTUARY)


@rule
def _observe_option(state: State, tables: Tables, task: Task, choice: Choice, row: Option) -> None:
    subject, qualifier = choice_numbers(choice)
    row.present = 1
    row.value = 1.0 if choice.reroll > 0 or choice.more else min(qualifier / 4 + subject / 512, 1.0)
    if choice.script != NO_SCRIPT:
        gains = tables.scripts.scripts[choice.script].gains
        row.gold = ratio(in_gold(gains[0], gains[1], gains[2]), 16)
    elif choice.card != NO_HERO_CARD:
        row.worth = ratio(tables.card_worths[choice.card], 8)
    elif choice.unit != NO_CARD:
        row.worth = ratio(tables.combat.units.cards[choice.unit].worth, 64)
    elif task.do == Do.ROTATE:
        _observe_rotation(state, tables, task, choice.turn, row)


@rule
def _subject(state: State, task: Task) -> float:
    if task.do in (Do.ROTATE, Do.PLACE_BANK):
        return ratio(state.tiles[task.tile].face, _FACES)
    # A question uses at most one of these fields.
    number = task.script + task.first + task.deck + task.card + task.any_spell + task.tier + task.amount + task.moment
    return ratio(number, _SCRIPTS)


@rule
def _observe_question(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    task, offer = top(state), scratch(Offer)
    seen.realm.question[_FLAGS[task.do]] = -1 if task.do in _FOLLOW_UPS else 1
    seen.realm.subject = _subject(state, task)
    if task.seat == seat:
        questions.fill_offer(state, tables, task, offer)
        for index in range(offer.count):
            _observe_option(state, tables, task, offer.choices[index], seen.options[index])


@rule
def _observe_siege(state: State, tables: Tables, seen: Observation) -> None:
    seen.realm.subject = state.combat.siege.tower_hp / TOWER_HP
    for option in members(siege.targets(state, tables)):
        seen.options[option].present = 1
        seen.options[option].value = (siege.structure_of(state.combat, option) + 1) / 4


@rule
def _observe_realm(state: State, tables: Tables, seat: int, realm: Realm) -> None:
    player = state.players[seat]
    realm.round = state.round / (tables.rounds + 1)
    realm.income_next = 1 - (state.round & 1)
    realm.final_round = state.final_round
    realm.flood = holds(tables.flood_rounds, state.round)
    realm.stacks = tables.stacks / 4
    realm.your_turn = state.turn == seat
    realm.foe = state.battle.foe / 8
    realm.faction[player.faction] = 1
    for slot in range(UNITS_PER_FACTION, ARMY_SLOTS):
        troop = player.army[slot]
        realm.other_units[slot - UNITS_PER_FACTION] = ratio(-troop.card if troop.stacked else troop.card, _UNIT_CARDS)
    realm.built = player.built
    realm.recruited = player.recruited and not player.recruiting
    realm.studied = player.studied
    realm.flying = player.flying
    realm.discount = min(player.discount, 16) / 16
    realm.deck = piles.deck_size(state.heroes[seat]) / 64
    for keyword, noted in enumerate(state.story.keywords):
        realm.keywords[keyword] = noted


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    if state.battle.foe != Foe.NONE:
        side = side_of_seat(state, tables, seat)
        fight_observation.observe(state.combat, tables.combat, side, seen.allies, seen.enemies, seen.board, seen.fight)
        fight_observation.observe_cards(state.combat, state.heroes, tables.combat, side, seen.hand, seen.hero)
    else:
        hero_observation.observe_hand(state.heroes[seat], tables.combat.catalogue, seen.hand, seen.hero)
        _observe_neighbours(state, tables, seat, seen.neighbours)
    if pending(state) >= FIRST_QUESTION and not is_fighting(state):
        _observe_question(state, tables, seat, seen)
    if state.combat.siege.walls != 0:
        _observe_siege(state, tables, seen)
    _observe_realm(state, tables, seat, seen.realm)
    _observe_town(state.players[seat], tables, state.battle.foe == Foe.NONE, seen)
    _observe_map(state, tables, seat, seen.fields)
    for later in range(tables.players):
        _observe_player(state, tables, (seat + later) % tables.players, seen.players[later])
