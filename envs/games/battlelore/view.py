"""What a seat may know, as data, and what each action means."""

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.estimates.harm import barrage_harm, expected_harm
from meeplegym.envs.games.battlelore.events import MOVE_VERBS
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.combat import dice_of_strike
from meeplegym.envs.games.battlelore.rules.flow import player
from meeplegym.envs.games.battlelore.rules.lore import hand_limit
from meeplegym.envs.games.battlelore.rules.movement import Reach, destinations
from meeplegym.envs.games.battlelore.rules.orders import carried_out, issue
from meeplegym.envs.games.battlelore.rules.targeting import dice_against
from meeplegym.envs.games.battlelore.rules.timing import holds_a_tactic, price_of
from meeplegym.envs.games.battlelore.rules.units import boldness, nearest_enemy, seen_as, side_of, slot_of, zone_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import (
    COLUMNS,
    HEX_NAMES,
    SIDE_NAMES,
    UNIT_NAMES,
    Blow,
    Declared,
    Duty,
    Effect,
    Leader,
    Orders,
    Phase,
    State,
)
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, Zone
from meeplegym.envs.games.battlelore.tables.cards import tactics
from meeplegym.envs.games.battlelore.tables.councils import LEADERS
from meeplegym.envs.games.battlelore.tables.figures import commands, kinds, terrains
from meeplegym.envs.games.battlelore.tables.names import face_up, hand_names, names
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Action, Data, members, record_from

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
_WITH_A_UNIT = (Phase.MOVE, Phase.ATTACK, Phase.GAIN_GROUND, Phase.PURSUE, Phase.DECLARE)


def _hex_data(tables: Tables, spot: int, seat: int) -> Data:
    return Data(
        hex=HEX_NAMES[spot],
        row=spot // COLUMNS,
        column=spot % COLUMNS,
        terrain=list(terrains())[tables.ground[spot].terrain],
        sections=Zone(zone_of(tables, seat, spot)).name.lower().split("_and_"),
    )


def unit_data(state: State, tables: Tables, slot: int, seat: int) -> Data:
    unit = state.units[slot]
    kind = kinds()[names("kind")[unit.kind]]
    return Data(
        name=UNIT_NAMES[slot],
        side=SIDE_NAMES[side_of(slot)],
        kind=kind.name,
        **{figure: getattr(kind, figure) for figure in ("branch", "weight", "dice", "move", "march", "range")},
        figures=unit.figures,
        full_figures=kind.figures,
        **_hex_data(tables, unit.hex, seat),
        bold=boldness(state, tables, slot),
        duty=Duty(unit.duty).name.lower(),
        moved=unit.moved,
        may_fight=not unit.barred and unit.setting_up == 0,
        inspired=unit.inspired,
        declared=Declared(unit.declared).name.lower() if unit.declared else None,
    )


def tactic_data(state: State, tables: Tables, number: int, seat: int) -> Data:
    card, side = tactics()[names("tactic")[number]], state.sides[seat]
    level = max(side.council[Leader[card.leader.upper()]], 1)
    return Data(
        name=card.name,
        leader=card.leader,
        level=level,
        cost=price_of(tables, side, tables.tactics[number]),
        moment=card.moment,
        reaction=card.reaction,
        effects=Data({effect.name.lower(): amount for effect, amount in card.amounts(level).items() if amount}),
        when=card.when,
        text=card.text(level),
    )


def _side_data(state: State, tables: Tables, side: int, seat: int) -> Data:
    owner = state.sides[side]
    return Data(
        side=SIDE_NAMES[side],
        council=Data({name: owner.council[Leader[name.upper()]] for name in LEADERS}),
        lore=owner.lore,
        banners=banners_of(state, tables, side),
        command_count=owner.commands.size,
        tactic_count=owner.tactics.size,
        hand_limit=hand_limit(tables, owner),
        played=owner.played,
        in_force=Data({effect.name.lower(): owner.in_force[effect] for effect in Effect if owner.in_force[effect]}),
        units=[unit_data(state, tables, slot, seat) for slot in members(owner.alive)],
    )


def _strike_data(state: State, tables: Tables) -> Data | None:
    strike = state.strike
    if strike.blow == Blow.NONE or state.phase == Phase.OVER:
        return None
    unrolled = state.phase in (Phase.ROLL, Phase.ANSWER_ATTACK)
    return Data(
        blow=Blow(strike.blow).name.lower(),
        attacker=None if strike.blow == Blow.BARRAGE else UNIT_NAMES[strike.attacker],
        target=UNIT_NAMES[strike.target],
        melee=strike.melee,
        dice=dice_of_strike(state, tables) if unrolled else None,
        hits=strike.hits,
        flags=strike.flags,
        lore=strike.lore,
        may_ignore=strike.may_ignore,
    )


def battle_data(state: State, tables: Tables, seat: int) -> Data:
    own, mover, phase = state.sides[seat], player(state, tables), Phase(state.phase)
    commanded = state.turns > 0 or state.command > 0 or any(state.commands.discards)
    terrain = list(terrains())
    return Data(
        phase=phase.name.lower(),
        to_move=SIDE_NAMES[mover] if mover >= 0 else None,
        active=SIDE_NAMES[state.active],
        turn=min(state.turns, tables.most_turns - 1) // 2 + 1,
        turn_limit=tables.most_turns // 2,
        banners_to_win=tables.banners,
        draw_price=tables.economy.draw_price,
        own=_side_data(state, tables, seat, seat),
        enemy=_side_data(state, tables, 1 - seat, seat),
        commands=[Data(name=name, text=commands()[name].text) for name in hand_names(own.commands, "command")],
        tactics=[tactic_data(state, tables, own.tactics.cards[place], seat) for place in range(own.tactics.size)],
        scouted=hand_names(state.scouted, "command") if seat == state.active else [],
        latest_command=names("command")[state.command] if commanded else None,
        unit=UNIT_NAMES[state.turn.unit] if phase in _WITH_A_UNIT else None,
        tactic=tactic_data(state, tables, state.turn.tactic, state.active) if holds_a_tactic(state) else None,
        strike=_strike_data(state, tables),
        terrain=Data(
            {HEX_NAMES[spot]: terrain[tables.ground[spot].terrain] for spot in ON_BOARD if tables.ground[spot].terrain}
        ),
        objectives=[HEX_NAMES[tables.objectives[index]] for index in range(tables.objective_count)],
        **face_up(state),
    )


def reach_in(tables: Tables, state: bytes) -> Reach:
    return destinations(record_from(State, state), tables)


def move_action(state: State, tables: Tables, action: int, reach: Reach) -> Action:
    seat = player(state, tables)
    spot = seen_as(tables, seat, action - actions.MOVE)
    return Action(
        action,
        "move",
        f"{MOVE_VERBS[Phase(state.phase)]} to {HEX_NAMES[spot]}",
        **_hex_data(tables, spot, seat),
        may_fight=areas.holds(reach[1], spot) and state.phase != Phase.RETREAT,
        nearest_enemy=nearest_enemy(state, tables, seat, spot),
    )


def _attack_action(state: State, tables: Tables, action: int, seat: int) -> Action:
    slot, target = state.turn.unit, slot_of(1 - seat, action - actions.ATTACK)
    if state.phase == Phase.ATTACK:
        dice = dice_against(state, tables, slot, state.units[slot].hex, target)
        verb, harm = "attack", expected_harm(state, tables, slot, state.units[slot].hex, target)
    else:
        dice = state.sides[seat].in_force[Effect.BARRAGE]
        verb, harm = "bombard", barrage_harm(state, tables, target, dice)
    aimed_at = unit_data(state, tables, target, seat)
    return Action(action, "attack", f"{verb} {aimed_at.name}", target=aimed_at, dice=dice, harm=round(harm, 3))


def describe_action(state: State, tables: Tables, action: int) -> Action:
    """Any action but a move."""
    kind, index = actions.ACTIONS.split(action)
    seat, phase = player(state, tables), Phase(state.phase)
    if kind == "pass":
        return Action(action, kind, _PASS_NAMES.get(phase, "pass"))
    if kind == "attack":
        return _attack_action(state, tables, action, seat)
    if kind in ("order", "select"):
        unit = unit_data(state, tables, slot_of(seat, index), seat)
        verb = "rally" if kind == "select" and phase == Phase.PICK_FRIEND else kind
        return Action(action, kind, f"{verb} {unit.name}", unit=unit)
    if kind in ("command", "keep"):
        name = names("command")[index]
        command = tables.commands[carried_out(state, tables, index)]
        reached = {"orders": issue(state, tables, command, Orders())} if kind == "command" else {}
        return Action(action, kind, f"{kind} {name}", card=Data(name=name, text=commands()[name].text), **reached)
    if kind in ("play", "discard"):
        card = tactic_data(state, tables, index, seat)
        return Action(action, kind, f"{'remove' if phase == Phase.REMOVE else kind} {card.name}", card=card)
    if kind == "buy":
        return Action(action, kind, "buy a card", cost=tables.economy.draw_price)
    unit = unit_data(state, tables, state.turn.unit, seat)
    section = "centre" if index else next(name for name in unit.sections if name != "centre")
    return Action(action, kind, f"count {unit.name} for the {section}", unit=unit, section=section)
