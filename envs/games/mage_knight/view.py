"""A game and its actions as plain data."""

from functools import cache

from meeplegym.envs.games.mage_knight.actions import ACTIONS, warrior_of
from meeplegym.envs.games.mage_knight.observation import deciding_warrior
from meeplegym.envs.games.mage_knight.rules.attacks import healing_roll_needed, odds, roll_needed
from meeplegym.envs.games.mage_knight.rules.dials import attack_of, defense_of, dial, drawn, life, points, speed_of
from meeplegym.envs.games.mage_knight.rules.movement import allowance, landing
from meeplegym.envs.games.mage_knight.rules.orders import turns_for_free
from meeplegym.envs.games.mage_knight.rules.settlements import holder, holdings, on_offer
from meeplegym.envs.games.mage_knight.rules.warriors import is_close, is_ready, seat_of, whereabouts
from meeplegym.envs.games.mage_knight.state import (
    NO_SEAT,
    NOBODY,
    WARRIOR_NAMES,
    WARRIORS,
    Lid,
    Phase,
    Special,
    State,
    Walls,
)
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import (
    CENTRE,
    HEX_NAMES,
    NOWHERE,
    PLACES,
    Terrain,
    beside,
    distance,
    hex_at,
)
from meeplegym.envs.games.mage_knight.tables.catalogue import catalogue_of
from meeplegym.envs.games.mage_knight.tables.deck import Effect, in_gold
from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS, Ability, in_hexes
from meeplegym.envs.kit import DIRECTION_NAMES, Action, Data, Map, Spaces


def _who(who: int) -> str | None:
    return None if who == NOBODY else WARRIOR_NAMES[who]


def _place(place: int) -> dict[str, object]:
    return {"hex": HEX_NAMES[place], "q": PLACES[place].q, "r": PLACES[place].r}


def warrior_data(state: State, tables: Tables, who: int) -> Data:
    warrior, click = state.warriors[who], dial(state, tables, who)
    row = catalogue_of(tables).figures[warrior.figure]
    return Data(
        id=WARRIOR_NAMES[who],
        seat=seat_of(who),
        figure=row.id,
        name=row.name,
        faction=row.faction,
        **_place(whereabouts(state, who)),
        facing=DIRECTION_NAMES[warrior.facing],
        captain=warrior.captain,
        level=warrior.level,
        points=points(state, tables, who),
        life=life(state, tables, who),
        wounds=warrior.wounds,
        speed=in_hexes(speed_of(state, tables, who)),
        attack=attack_of(state, tables, who),
        defense=defense_of(state, tables, who),
        damage=click.damage,
        range=in_hexes(row.range),
        abilities=[ability.name.lower() for ability in Ability if click.abilities >> ability & 1],
        fatigue=warrior.fatigue,
        acted=warrior.acted,
        ready=is_ready(state, who) and warrior.captor == NOBODY,
        protected=warrior.protected,
        captor=_who(warrior.captor),
        captive=_who(state.index.captive[who]),
    )


def settlement_data(state: State, number: int) -> Data:
    settlement, owner = state.settlements[number], holder(state, number)
    return Data(
        number=number,
        **_place(settlement.hex),
        kind=Walls(settlement.walls).name.lower(),
        faction=FACTIONS[settlement.faction],
        holder=None if owner == NO_SEAT else owner,
        token=settlement.token > 0,
    )


def chest_data(state: State, tables: Tables, number: int) -> Data:
    chest, treasure = state.chests[number], tables.treasures[state.chests[number].treasure]
    contents = Data(value=treasure.value, gold=in_gold(treasure.value), speed=in_hexes(treasure.speed))
    contents.update(attack=treasure.attack, defense=treasure.defense)
    return Data(
        number=number + 1,
        **_place(chest.hex if chest.holder == NOBODY else whereabouts(state, chest.holder)),
        facing=DIRECTION_NAMES[chest.facing] if chest.holder == NOBODY else None,
        holder=_who(chest.holder),
        contents=contents if chest.lid == Lid.OPEN else None,
        declined=chest.declined,
    )


def game_data(state: State, tables: Tables, seat: int) -> Data:
    pending, rows = state.pending, catalogue_of(tables)
    left = {row.id: (tables.deck.cards[card].copies, state.discards[card]) for card, row in rows.cards.items()}
    at_settlement = Phase.CAPTAIN <= state.phase <= Phase.PLACE
    return Data(
        seat=seat,
        phase=Phase(state.phase).name.lower(),
        round=state.round,
        rounds=tables.rounds,
        turn=state.turn,
        first_seat=state.first_seat,
        actions=state.actions,
        card=rows.cards[state.card].id if state.card else None,
        night=state.night > 0,
        night_turns=state.night,
        radius=distance(tables.board, CENTRE, tables.board.size - 1),
        players=[
            Data(seat=one, gold=state.gold[one], settlements=holdings(state, one), out=state.out[one])
            for one in range(tables.players)
        ],
        winners=[one for one in range(tables.players) if state.winners[one]],
        warriors=[warrior_data(state, tables, who) for who in range(WARRIORS) if state.warriors[who].figure],
        settlements=[settlement_data(state, at) for at, one in enumerate(state.settlements) if one.hex != NOWHERE],
        chests=[
            chest_data(state, tables, at) for at, one in enumerate(state.chests) if one.lid in (Lid.CLOSED, Lid.OPEN)
        ],
        terrain={HEX_NAMES[place]: Terrain(kind).name.lower() for place, kind in enumerate(state.terrain) if kind},
        deck={card: copies - discards for card, (copies, discards) in left.items() if copies},
        pending=Data(
            warrior=_who(deciding_warrior(state)),
            followers=[WARRIOR_NAMES[who] for who in pending.followers if who != NOBODY],
            special=Special(pending.special).name.lower() if pending.special else None,
            first_target=_who(pending.first_target),
            steps=pending.steps,
            settlement=pending.settlement if at_settlement else None,
            recruit=rows.figures[pending.recruit].id if pending.recruit else None,
        ),
    )


@cache
def _spaces(size: int) -> Spaces:
    return Spaces.of_hexes({HEX_NAMES[place]: PLACES[place] for place in range(CENTRE, size)})


def game_map(state: State, tables: Tables) -> Map:
    impassable = {HEX_NAMES[place] for place, kind in enumerate(state.terrain) if kind >= Terrain.DEEP_WATER}
    taken = {HEX_NAMES[place] for place, who in enumerate(state.index.occupant) if who != NOBODY}
    return Map(_spaces(tables.board.size), ["hex"], impassable, taken)


_DONE = {Phase.COMMAND: "end_turn", Phase.ORDER: "stand_down", Phase.HIRE: "stop_hiring"}
_ALLY = {Phase.COMMAND: "pick", Phase.ORDER: "join", Phase.TARGET: "heal", Phase.GIVE: "give_to"}
_SETTLEMENT = {Phase.CLAIM: "claim", Phase.COMMAND: "hire_at"}


def _action(action: int, kind: str, subject: object = "", **arguments: object) -> Action:
    return Action(action, kind, f"{kind.replace('_', ' ')} {subject}".strip(), **arguments)


def _effect(state: State, tables: Tables) -> str:
    return Effect(drawn(state, tables).effect).name.lower()


def _aimed(state: State, tables: Tables, action: int, kind: str, target: int) -> Action:
    who, special = state.pending.warrior, state.pending.special
    if special == Special.HEAL:
        needed = healing_roll_needed(state, tables, who, target)
    else:
        needed = roll_needed(state, tables, who, target, special)
    details = {"needs": needed, "odds": round(odds(tables, needed), 4), "close": is_close(state, tables, who, target)}
    return _action(action, kind, WARRIOR_NAMES[target], target=warrior_data(state, tables, target), **details)


def _about_a_warrior(state: State, tables: Tables, action: int, block: str) -> Action:
    phase = Phase(state.phase)
    who = warrior_of(tables, state.mover, action)
    if phase == Phase.CARD:
        kind = "sell" if block == "enemy" else _effect(state, tables)
    elif block == "enemy":
        return _aimed(state, tables, action, "capture" if state.pending.special == Special.CAPTURE else "attack", who)
    elif phase == Phase.TARGET:
        return _aimed(state, tables, action, _ALLY[phase], who)
    else:
        kind = _ALLY[phase]
    return _action(action, kind, WARRIOR_NAMES[who], warrior=warrior_data(state, tables, who))


def _about_a_direction(state: State, tables: Tables, action: int, block: str, direction: int) -> Action:
    name, who = DIRECTION_NAMES[direction], state.pending.warrior
    if block == "face":
        free = state.phase == Phase.SPIN or (state.phase == Phase.ORDER and turns_for_free(state, tables))
        return _action(action, "face", name, direction=name, free=free)
    if state.phase == Phase.PLACE:
        place = beside(tables.board, state.settlements[state.pending.settlement].hex, direction)
        return _action(action, "place", name, direction=name, **_place(place))
    steps = state.pending.steps if state.phase == Phase.MOVE else allowance(state, tables, who)
    return _action(action, "step", name, direction=name, **_place(landing(state, tables, who, direction, steps)))


def describe_action(state: State, tables: Tables, action: int) -> Action:
    block, index = ACTIONS.split(action)
    phase = Phase(state.phase)
    if block == "done":
        return _action(action, _DONE.get(phase, "decline"))
    if block in ("ally", "enemy"):
        return _about_a_warrior(state, tables, action, block)
    if block in ("step", "face"):
        return _about_a_direction(state, tables, action, block, index)
    if block == "declare":
        special = ACTIONS[block].labels[index]
        return _action(action, block, special.replace("_", " "), special=special)
    if block == "post":
        return _action(action, "watch" if state.warriors[state.pending.warrior].protected else "shelter")
    if block == "settlement":
        settlement = settlement_data(state, index)
        return _action(action, _SETTLEMENT.get(phase, _effect(state, tables)), settlement.hex, settlement=settlement)
    if block == "recruit":
        row = catalogue_of(tables).figures[on_offer(state, tables).figures[index]]
        return _action(action, block, row.name, figure=row.id, price=row.price)
    if block == "line":
        if phase == Phase.CHEST_ROW:
            return _action(action, "chest_row", index + 1, row=index + 1)
        place = hex_at(tables.board, state.pending.row, index)
        return _action(action, "chest_at", HEX_NAMES[place], **_place(place))
    if block == "trade":
        return _action(action, block)
    kind = block if block != "bonus" else "resume_bonus" if state.chests[index].declined else "decline_bonus"
    return _action(action, kind, f"chest {index + 1}", chest=chest_data(state, tables, index))
