"""What a seat may know, as data."""

from meeplegym.envs.games.battlelore.rules.combat import dice_of_strike, has_attacker
from meeplegym.envs.games.battlelore.rules.flow import player
from meeplegym.envs.games.battlelore.rules.lore import hand_limit
from meeplegym.envs.games.battlelore.rules.targeting import attacks_left
from meeplegym.envs.games.battlelore.rules.timing import holds_a_tactic, price_of
from meeplegym.envs.games.battlelore.rules.units import boldness, can_fall_back, side_of, zone_of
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
    Phase,
    State,
)
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, SPACES, Zone
from meeplegym.envs.games.battlelore.tables.content import TACTICAL_CARDS, UNITS, commands
from meeplegym.envs.games.battlelore.tables.councils import LEADERS
from meeplegym.envs.games.battlelore.tables.names import face_up, hand_names, names
from meeplegym.envs.games.battlelore.tables.records import Entering, Tables
from meeplegym.envs.kit import Data, Map, members, pack_of

_WITH_A_UNIT = (Phase.MOVE, Phase.ATTACK, Phase.GAIN_GROUND, Phase.PURSUE, Phase.DECLARE)


def hex_data(tables: Tables, spot: int, seat: int) -> Data:
    return Data(
        hex=HEX_NAMES[spot],
        row=spot // COLUMNS,
        column=spot % COLUMNS,
        terrain=names(tables, "terrain")[tables.ground[spot].terrain],
        sections=Zone(zone_of(tables, seat, spot)).name.lower().split("_and_"),
    )


def unit_data(state: State, tables: Tables, slot: int, seat: int) -> Data:
    unit = state.units[slot]
    kind = pack_of(tables)[UNITS][names(tables, "kind")[unit.kind]]
    return Data(
        name=UNIT_NAMES[slot],
        side=SIDE_NAMES[side_of(slot)],
        kind=kind.name,
        **{figure: getattr(kind, figure) for figure in ("branch", "weight", "dice", "move", "march", "range")},
        figures=unit.figures,
        full_figures=kind.figures,
        **hex_data(tables, unit.hex, seat),
        bold=boldness(state, tables, slot),
        duty=Duty(unit.duty).name.lower(),
        moved=unit.moved,
        may_fight=not unit.barred and unit.setting_up == 0,
        setting_up=unit.setting_up,
        attacks_left=attacks_left(state, tables, slot) if unit.duty != Duty.IDLE else 0,
        cornered=not can_fall_back(state, tables, slot),
        detached=unit.detached,
        inspired=unit.inspired,
        declared=Declared(unit.declared).name.lower() if unit.declared else None,
    )


def tactic_data(state: State, tables: Tables, number: int, seat: int) -> Data:
    name, side = names(tables, "tactic")[number], state.sides[seat]
    card = pack_of(tables)[TACTICAL_CARDS][name]
    level = max(side.council[Leader[card.leader.upper()]], 1)
    return Data(
        name=name,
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


def _strike_data(state: State, tables: Tables, seat: int) -> Data | None:
    strike = state.strike
    if strike.blow == Blow.NONE or state.phase == Phase.OVER:
        return None
    unrolled = state.phase in (Phase.ROLL, Phase.ANSWER_ATTACK)
    return Data(
        blow=Blow(strike.blow).name.lower(),
        attacker=unit_data(state, tables, strike.attacker, seat) if has_attacker(strike) else None,
        target=unit_data(state, tables, strike.target, seat) if state.units[strike.target].figures else None,
        hex=HEX_NAMES[strike.hex],
        melee=strike.melee,
        answered=strike.answered,
        dice=dice_of_strike(state, tables) if unrolled else None,
        hits=strike.hits,
        flags=strike.flags,
        lore=strike.lore,
        may_ignore=strike.may_ignore,
    )


def _allowed_orders(state: State, tables: Tables) -> Data | None:
    """What the command card in play allows in all, by group."""
    orders, card = state.turn.orders, commands(pack_of(tables))[names(tables, "command")[state.command]]
    if orders.fallback:
        return Data(any=orders.free)
    allowed = {**dict(zip(card.groups, orders.quotas, strict=True)), "any": orders.free + orders.lore_faces}
    return Data({group: count for group, count in allowed.items() if count}) or None


def battle_map(state: State, tables: Tables) -> Map:
    impassable = {HEX_NAMES[spot] for spot in ON_BOARD if tables.ground[spot].entering == Entering.IMPASSABLE}
    return Map(SPACES, ["hex"], impassable, {HEX_NAMES[unit.hex] for unit in state.units if unit.figures})


def battle_data(state: State, tables: Tables, seat: int) -> Data:
    own, mover, phase = state.sides[seat], player(state, tables), Phase(state.phase)
    commanded = state.turns > 0 or state.command > 0 or any(state.commands.discards)
    moment = tables.tactics[state.turn.tactic].moment if holds_a_tactic(state) else phase
    terrain, rows = names(tables, "terrain"), commands(pack_of(tables))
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
        commands=[Data(name=name, text=rows[name].text) for name in hand_names(tables, own.commands, "command")],
        tactics=[tactic_data(state, tables, own.tactics.cards[place], seat) for place in range(own.tactics.size)],
        scouted=hand_names(tables, state.scouted, "command") if seat == state.active else [],
        latest_command=names(tables, "command")[state.command] if commanded else None,
        allowed_orders=_allowed_orders(state, tables),
        pursued=state.turn.pursued,
        unit=unit_data(state, tables, state.turn.unit, seat) if moment in _WITH_A_UNIT else None,
        tactic=tactic_data(state, tables, state.turn.tactic, state.active) if holds_a_tactic(state) else None,
        strike=_strike_data(state, tables, seat),
        terrain=Data(
            {HEX_NAMES[spot]: terrain[tables.ground[spot].terrain] for spot in ON_BOARD if tables.ground[spot].terrain}
        ),
        objectives=[HEX_NAMES[tables.objectives[index]] for index in range(tables.objective_count)],
        **face_up(state, tables),
    )
