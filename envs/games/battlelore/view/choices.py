"""What each legal action means."""

from typing import Any

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.estimates.harm import barrage_harm, expected_harm
from meeplegym.envs.games.battlelore.estimates.openings import opening
from meeplegym.envs.games.battlelore.events import MOVE_VERBS
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.combat import may_pursue
from meeplegym.envs.games.battlelore.rules.flow import player
from meeplegym.envs.games.battlelore.rules.lore import hand_limit
from meeplegym.envs.games.battlelore.rules.movement import Reach, destinations, moving_unit, offers_hexes
from meeplegym.envs.games.battlelore.rules.orders import carried_out, issue
from meeplegym.envs.games.battlelore.rules.places import card_of
from meeplegym.envs.games.battlelore.rules.superiority import superiority_if
from meeplegym.envs.games.battlelore.rules.targeting import (
    Shield,
    attacks_left,
    dice_against,
    shield_against,
    targets_from,
)
from meeplegym.envs.games.battlelore.rules.units import (
    boldness_at,
    bonus,
    distance,
    nearest_enemy,
    seen_as,
    side_of,
    slot_of,
)
from meeplegym.envs.games.battlelore.state import SIDE_NAMES, UNIT_NAMES, Declared, Effect, Orders, Phase, State
from meeplegym.envs.games.battlelore.tables.content import commands
from meeplegym.envs.games.battlelore.tables.names import names
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.games.battlelore.text import details
from meeplegym.envs.games.battlelore.view.battle import hex_data, tactic_data, unit_data
from meeplegym.envs.kit import Action, Data, members, pack_of, record_from

_PASS_NAMES = {
    Phase.ORDER: "end orders",
    Phase.PICK_MOVER: "end movement",
    Phase.MOVE: "stay",
    Phase.PICK_FIGHTER: "end fighting",
    Phase.ATTACK: "do not attack",
    Phase.GAIN_GROUND: "stay",
    Phase.PURSUE: "stay",
    Phase.PICK_FRIEND: "no more orders",
    Phase.BUY: "do not buy",
    Phase.RETREAT: "stand firm",
}


def reach_in(tables: Tables, state: bytes) -> Reach:
    return destinations(record_from(State, state), tables)


def _targets(state: State, tables: Tables, slot: int, spot: int) -> list[Data]:
    targets = members(targets_from(state, tables, slot, spot))
    return [Data(name=UNIT_NAMES[enemy], dice=dice_against(state, tables, slot, spot, enemy)) for enemy in targets]


def _threats(state: State, tables: Tables, slot: int, spot: int) -> list[str]:
    enemies = ((enemy, state.units[enemy]) for enemy in members(state.sides[1 - side_of(slot)].alive))
    gaps = tables.geometry.sites[spot].distances
    return [UNIT_NAMES[enemy] for enemy, unit in enemies if gaps[unit.hex] <= tables.kinds[unit.kind].menace]


def _place(state: State, tables: Tables, spot: int, reach: Reach) -> Data:
    """What the moving unit would find on a hex."""
    slot, phase = moving_unit(state), state.phase
    surefooted = phase != Phase.MOVE and bonus(state, slot, Effect.SUREFOOTED) > 0
    may_fight = (areas.holds(reach[1], spot) or surefooted) and phase != Phase.RETREAT
    armed = attacks_left(state, tables, slot) > 0
    if phase == Phase.GAIN_GROUND:
        armed = (armed or may_pursue(state, tables)) and spot != state.units[slot].hex
    return Data(
        **hex_data(tables, spot, side_of(slot)),
        may_fight=may_fight,
        nearest_enemy=nearest_enemy(state, tables, side_of(slot), spot),
        bold=boldness_at(state, tables, slot, spot),
        targets=_targets(state, tables, slot, spot) if may_fight and armed else [],
        threats=_threats(state, tables, slot, spot),
    )


def move_action(state: State, tables: Tables, action: int, reach: Reach) -> Action:
    place = _place(state, tables, seen_as(tables, player(state, tables), action - actions.MOVE), reach)
    name = f"{MOVE_VERBS[Phase(state.phase)]} to {place.hex}"
    return Action(action, "move", name, **place, detail=details.of_place(place, state.phase))


def _pass_action(state: State, tables: Tables) -> Action:
    phase, arguments = Phase(state.phase), Data()
    if offers_hexes(phase):
        place = _place(state, tables, state.units[moving_unit(state)].hex, destinations(state, tables))
        arguments = Data(place, detail=f"at {place.hex}: {details.of_place(place, phase)}")
    return Action(actions.PASS, "pass", _PASS_NAMES.get(phase, "pass"), **arguments)


def _attack_action(state: State, tables: Tables, action: int, target: int) -> Action:
    slot, spot = state.turn.unit, state.units[state.turn.unit].hex
    aimed_at = unit_data(state, tables, target, state.active)
    if state.phase == Phase.ATTACK:
        verb, dice = "attack", dice_against(state, tables, slot, spot, target)
        harm, shield = (
            expected_harm(state, tables, slot, spot, target),
            shield_against(state, tables, slot, spot, target),
        )
        melee = distance(tables, spot, state.units[target].hex) == 1
    else:
        verb, dice = "bombard", state.sides[state.active].in_force[Effect.BARRAGE]
        harm, shield, melee = barrage_harm(state, tables, target, dice), Shield.HIT, False
    answers = melee and aimed_at.bold > 0 and bonus(state, slot, Effect.UNANSWERED) == 0
    reply = dice_against(state, tables, target, state.units[target].hex, slot) if answers else 0
    attack = Data(target=aimed_at, dice=dice, harm=round(harm, 3), melee=melee, reply_dice=reply)
    return Action(action, "attack", f"{verb} {aimed_at.name}", **attack, detail=details.of_attack(attack, shield))


def _unit_action(state: State, tables: Tables, action: int, kind: str, slot: int) -> Action:
    unit, spot = unit_data(state, tables, slot, state.active), state.units[slot].hex
    if kind == "select" and state.phase == Phase.PICK_FRIEND:
        detail = details.of_rally(unit, state.sides[state.active].in_force[Effect.RALLY])
        return Action(action, kind, f"rally {unit.name}", unit=unit, detail=detail)
    nearest = nearest_enemy(state, tables, state.active, spot)
    best = round(opening(state, tables, slot, nearest), 3)
    choice = Data(unit=unit, nearest_enemy=nearest, harm=best, threats=_threats(state, tables, slot, spot))
    return Action(action, kind, f"{kind} {unit.name}", **choice, detail=details.of_unit(choice))


def _command_action(state: State, tables: Tables, action: int, kind: str, card: int) -> Action:
    name, rows = names(tables, "command")[card], commands(pack_of(tables))
    arguments: dict[str, Any] = {"card": Data(name=name, text=rows[name].text), "detail": rows[name].text}
    if kind == "command":
        repeated, orders = carried_out(state, tables, card), Orders()
        reached = issue(state, tables, tables.commands[repeated], orders)
        held = state.sides[state.active].commands.size
        detail = details.of_command(name, rows[names(tables, "command")[repeated]], held, reached, orders.fallback)
        arguments |= {"orders": reached, "detail": detail}
    return Action(action, kind, f"{kind} {name}", **arguments)


def _declaration(state: State, tables: Tables, action: int, choice: int) -> Action:
    unit = unit_data(state, tables, state.turn.unit, player(state, tables))
    section = "centre" if choice == Declared.CENTRE else next(name for name in unit.sections if name != "centre")
    lore = superiority_if(state, tables, state.turn.unit, choice) * tables.economy.superiority_lore
    detail = f"the {SIDE_NAMES[state.active]} gains {lore} lore, if any other units are declared as well as they can be"
    name = f"count {unit.name} for the {section}"
    return Action(action, "declare", name, unit=unit, section=section, lore=lore, detail=detail)


def describe_action(state: State, tables: Tables, action: int) -> Action:
    """Any action but a move."""
    kind, index = actions.ACTIONS.split(action)
    seat = player(state, tables)
    match kind:
        case "pass":
            return _pass_action(state, tables)
        case "attack":
            return _attack_action(state, tables, action, slot_of(1 - seat, index))
        case "order" | "select":
            return _unit_action(state, tables, action, kind, slot_of(seat, index))
        case "command" | "keep":
            return _command_action(state, tables, action, kind, card_of(state, tables, seat, action))
        case "play" | "discard":
            card = tactic_data(state, tables, card_of(state, tables, seat, action), seat)
            verb = "remove" if state.phase == Phase.REMOVE else kind
            detail = f"{card.cost} lore: {card.text}" if kind == "play" else details.of_tactic(card)
            return Action(action, kind, f"{verb} {card.name}", card=card, detail=detail)
        case "buy":
            side, price = state.sides[seat], tables.economy.draw_price
            detail = details.of_purchase(price, side.lore, side.tactics.size >= hand_limit(tables, side))
            return Action(action, kind, "buy a card", cost=price, detail=detail)
    return _declaration(state, tables, action, Declared.WING + index)
