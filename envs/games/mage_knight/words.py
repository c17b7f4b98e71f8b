"""A game in plain data and in words: names, the view's data, actions and events."""

from collections.abc import Sequence
from functools import cache

from meeplegym.envs.core.hexes import DIRECTION_NAMES
from meeplegym.envs.games.mage_knight import warriors
from meeplegym.envs.games.mage_knight.actions import ACTIONS, ally_of, enemy_of
from meeplegym.envs.games.mage_knight.attacks import healing_roll_needed
from meeplegym.envs.games.mage_knight.board import CENTRE, HEX_NAMES, NOWHERE, PLACES, Terrain, beside, distance, hex_at
from meeplegym.envs.games.mage_knight.deck import CARD_NAMES, CHEST_DIAL, Card, in_gold
from meeplegym.envs.games.mage_knight.figures import (
    FACTIONS,
    FIRST_HERO,
    HIRING_FACTIONS,
    Ability,
    figure_rows,
    in_hexes,
)
from meeplegym.envs.games.mage_knight.movement import allowance, landing
from meeplegym.envs.games.mage_knight.observation import deciding_warrior
from meeplegym.envs.games.mage_knight.orders import turns_for_free
from meeplegym.envs.games.mage_knight.settlements import holder, holdings
from meeplegym.envs.games.mage_knight.state import (
    ARMY_SIZE,
    NO_SEAT,
    NOBODY,
    SEATS,
    WARRIORS,
    Event,
    Lid,
    Phase,
    Special,
    State,
    Statistic,
    Tables,
    Walls,
)
from meeplegym.envs.games.mage_knight.targeting import defense_of, is_close, odds, roll_needed
from meeplegym.envs.kit import Action, Data

ARMY_LETTERS = "WXYZ"  # none of them starts a hex's name
WARRIOR_NAMES = ("nobody", *(f"{letter}{place + 1}" for letter in ARMY_LETTERS for place in range(ARMY_SIZE)))


@cache
def all_names() -> dict[str, Sequence[str]]:
    return {
        "hex": HEX_NAMES,
        "warrior": WARRIOR_NAMES,
        "direction": DIRECTION_NAMES,
        "figure": ("none", *(row.id for row in figure_rows().values())),
        "faction": FACTIONS[:HIRING_FACTIONS],
        "token": ("none", *(f"seat {seat}" for seat in range(SEATS))),
        "treasure": ("unknown", *(str(treasure.value) for treasure in CHEST_DIAL[1:])),
        "card": CARD_NAMES,
        "walls": [walls.name.lower() for walls in Walls],
        "terrain": [terrain.name.lower() for terrain in Terrain],
        "special": [special.name.lower() for special in Special],
    }


def title(name: str) -> str:
    return name.replace("_", " ").title().replace(" Of An ", " of an ")


def _who(who: int) -> str | None:
    return None if who == NOBODY else WARRIOR_NAMES[who]


def _place(place: int) -> dict[str, object]:
    return {"hex": HEX_NAMES[place], "q": PLACES[place].q, "r": PLACES[place].r}


def warrior_data(state: State, tables: Tables, who: int) -> Data:
    warrior, click, row = (
        state.warriors[who],
        warriors.dial(state, tables, who),
        figure_rows()[state.warriors[who].figure],
    )
    return Data(
        id=WARRIOR_NAMES[who],
        seat=warriors.seat_of(who),
        figure=row.id,
        name=row.name,
        faction=row.faction,
        **_place(warriors.whereabouts(state, who)),
        facing=DIRECTION_NAMES[warrior.facing],
        captain=warrior.captain,
        level=warrior.level,
        points=warriors.points(state, tables, who),
        life=warriors.life(state, tables, who),
        wounds=warrior.wounds,
        speed=in_hexes(warriors.speed_of(state, tables, who)),
        attack=warriors.attack_of(state, tables, who),
        defense=defense_of(state, tables, who),
        damage=click.damage,
        range=in_hexes(row.range),
        abilities=[ability.name.lower() for ability in Ability if click.abilities >> ability & 1],
        fatigue=warrior.fatigue,
        ready=warriors.is_ready(state, who) and warrior.captor == NOBODY,
        protected=warrior.protected,
        captor=_who(warrior.captor),
        captive=_who(state.index.captive[who]),
    )


def settlement_data(state: State, number: int) -> Data:
    settlement, owner = state.settlements[number], holder(state, number)
    return Data(
        number=number,
        **_place(settlement.hex),
        kind=all_names()["walls"][settlement.walls],
        faction=FACTIONS[settlement.faction],
        holder=None if owner == NO_SEAT else owner,
        token=settlement.token > 0,
    )


def chest_data(state: State, number: int) -> Data:
    chest, treasure = state.chests[number], CHEST_DIAL[state.chests[number].treasure]
    contents = Data(value=treasure.value, gold=in_gold(treasure.value), speed=in_hexes(treasure.speed))
    contents.update(attack=treasure.attack, defense=treasure.defense)
    return Data(
        number=number + 1,
        **_place(chest.hex if chest.holder == NOBODY else warriors.whereabouts(state, chest.holder)),
        facing=DIRECTION_NAMES[chest.facing] if chest.holder == NOBODY else None,
        holder=_who(chest.holder),
        contents=contents if chest.lid == Lid.OPEN else None,
        declined=chest.declined,
    )


def game_data(state: State, tables: Tables, seat: int) -> Data:
    pending = state.pending
    at_settlement = Phase.CAPTAIN <= state.phase <= Phase.PLACE
    return Data(
        seat=seat,
        phase=Phase(state.phase).name.lower(),
        round=state.round,
        rounds=tables.rounds,
        turn=state.turn,
        actions=state.actions,
        card=CARD_NAMES[state.card] if state.card else None,
        night=state.night > 0,
        radius=distance(tables.board, CENTRE, tables.board.size - 1),
        players=[
            Data(seat=one, gold=state.gold[one], settlements=holdings(state, tables, one), out=state.out[one])
            for one in range(tables.players)
        ],
        winners=[one for one in range(tables.players) if state.winners[one]],
        warriors=[warrior_data(state, tables, who) for who in range(WARRIORS) if state.warriors[who].figure],
        settlements=[settlement_data(state, at) for at, one in enumerate(state.settlements) if one.hex != NOWHERE],
        chests=[chest_data(state, at) for at, one in enumerate(state.chests) if one.lid in (Lid.CLOSED, Lid.OPEN)],
        terrain={HEX_NAMES[place]: all_names()["terrain"][kind] for place, kind in enumerate(state.terrain) if kind},
        deck={CARD_NAMES[card]: copies - state.discards[card] for card, copies in enumerate(tables.deck) if copies},
        pending=Data(
            warrior=_who(deciding_warrior(state)),
            followers=[WARRIOR_NAMES[who] for who in pending.followers if who != NOBODY],
            special=all_names()["special"][pending.special] if pending.special else None,
            steps=pending.steps,
            settlement=pending.settlement if at_settlement else None,
            recruit=figure_rows()[pending.recruit].id if pending.recruit else None,
        ),
    )


_DONE = {Phase.COMMAND: "end_turn", Phase.ORDER: "stand_down", Phase.HIRE: "stop_hiring"}
_ALLY = {Phase.COMMAND: "pick", Phase.ORDER: "join", Phase.TARGET: "heal", Phase.GIVE: "give_to"}
_SETTLEMENT = {Phase.CLAIM: "claim", Phase.COMMAND: "hire_at"}


def _action(action: int, kind: str, subject: object = "", **arguments: object) -> Action:
    return Action(action, kind, f"{kind.replace('_', ' ')} {subject}".strip(), **arguments)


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
    who = ally_of(state.mover, action) if block == "ally" else enemy_of(tables, state.mover, action)
    if phase == Phase.CARD:
        kind = "sell" if block == "enemy" else CARD_NAMES[state.card]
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
        return _action(action, _SETTLEMENT.get(phase, CARD_NAMES[state.card]), settlement.hex, settlement=settlement)
    if block == "recruit":
        row = figure_rows()[FIRST_HERO + index]
        return _action(action, block, row.name, figure=row.id, price=row.points_at(int(row.faction == "Heroes")))
    if block == "line":
        if phase == Phase.CHEST_ROW:
            return _action(action, "chest_row", index + 1, row=index + 1)
        place = hex_at(tables.board, state.pending.row, index)
        return _action(action, "chest_at", HEX_NAMES[place], **_place(place))
    if block == "trade":
        return _action(action, block)
    kind = block if block != "bonus" else "resume_bonus" if state.chests[index].declined else "decline_bonus"
    return _action(action, kind, f"chest {index + 1}", chest=chest_data(state, index))


# Each event's values, in order, and its words.
_EVENTS = {
    Event.TURN: ("seat round", "Round {round}: seat {seat}'s turn."),
    Event.CARD: ("seat card", "Seat {seat} draws {card}."),
    Event.GOLD: ("seat change gold", "Seat {seat}: {change:+} gold, making {gold}."),
    Event.ENTER: ("warrior figure hex", "{warrior}, {figure}, enters at {hex}."),
    Event.STEP: ("warrior hex", "{warrior} steps to {hex}."),
    Event.FACE: ("warrior direction", "{warrior} faces {direction}."),
    Event.HELD: ("warrior die", "{warrior} rolls {die} and fails to break away."),
    Event.ROLL: ("warrior target roll needs result", "{warrior} rolls {roll} on {target}, needing {needs}: {result}."),
    Event.DODGE: ("warrior", "{warrior} dodges."),
    Event.DAMAGE: ("warrior clicks", "{warrior} takes {clicks} damage."),
    Event.HEAL: ("warrior clicks", "{warrior} heals {clicks}."),
    Event.ELIMINATED: ("warrior figure", "{warrior}, {figure}, is eliminated."),
    Event.CAPTURE: ("warrior target", "{warrior} captures {target}."),
    Event.FREED: ("warrior hex", "{warrior} is free, at {hex}."),
    Event.SOLD: ("warrior seat", "Seat {seat} sells {warrior} into slavery."),
    Event.LEVEL: ("warrior level", "{warrior} is at level {level}, fully healed."),
    Event.CHEST_PLACED: ("chest hex direction", "Chest {chest} appears at {hex}, facing {direction}."),
    Event.CHEST_OPENED: ("warrior chest value", "{warrior} opens chest {chest}, worth {value}."),
    Event.TRAP: ("warrior chest", "{warrior} opens chest {chest}: a trap, which is removed."),
    Event.CHEST_TAKEN: ("warrior chest how", "{warrior} now has chest {chest} ({how})."),
    Event.CHEST_DROPPED: ("warrior chest hex", "{warrior} leaves chest {chest} at {hex}."),
    Event.CHEST_CASHED: ("warrior chest", "{warrior} cashes in chest {chest}."),
    Event.OUT: ("seat", "Seat {seat} has no captain left, and is out."),
    Event.BATON: ("warrior target", "{warrior} hands the rank of captain to {target}."),
    Event.WALLS: ("hex walls", "The settlement at {hex} is now a {walls}."),
    Event.TOKEN: ("seat hex", "Seat {seat} leaves a Ghost Town token at {hex}."),
}


def _spelled(field: str, value: int) -> object:
    match field:
        case "warrior" | "target":
            return WARRIOR_NAMES[value]
        case "hex" | "direction" | "walls":
            return all_names()[field][value]
        case "figure":
            return figure_rows()[value].name
        case "card":
            return title(Card(value).name)
        case "chest":
            return value + 1
        case "value":
            return CHEST_DIAL[value].value
        case "how":
            return Statistic(value).name.lower().removeprefix("chests_")
        case "result":
            return "success" if value else "failure"
    return value


def describe_event(kind: int, values: Sequence[int]) -> Data:
    fields, words = _EVENTS[Event(kind)]
    details = {field: _spelled(field, value) for field, value in zip(fields.split(), values, strict=False)}
    return Data(kind=Event(kind).name.lower(), text=words.format(**details), **details)
