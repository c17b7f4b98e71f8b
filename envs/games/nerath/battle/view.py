"""`NerathBattle` as data, and its actions' names."""

from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.battle.rules.buying import offers
from meeplegym.envs.games.nerath.battle.rules.flow import player, retreat_draws
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import Tables
from meeplegym.envs.games.nerath.combat import view as combat_view
from meeplegym.envs.games.nerath.combat.actions import DROWN
from meeplegym.envs.games.nerath.combat.estimates import Strength, attacker_odds
from meeplegym.envs.games.nerath.combat.rules.casualties import health_of
from meeplegym.envs.games.nerath.combat.state import Result
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, SIDE_NAMES, Ground
from meeplegym.envs.games.nerath.combat.text import troop_traits
from meeplegym.envs.games.nerath.combat.view import battle_data, side_data, troop_action, troop_data
from meeplegym.envs.games.nerath.tables.troops import FRESH, spare_berths
from meeplegym.envs.kit import Action, Data, members


def game_data(state: State, tables: Tables, seat: int) -> Data:
    combat = state.combat
    data = battle_data(combat)
    if state.stage == Stage.BUY:
        data.update(decision="buy", prompt=f"Buy a troop. Gold left: {state.gold[state.buyer]}.")
    own, enemy = (side_data(combat, tables.combat, side) for side in (seat, 1 - seat))
    own["gold"], enemy["gold"] = state.gold[seat], state.gold[1 - seat]
    for side, army in ((own, combat.armies[seat]), (enemy, combat.armies[1 - seat])):
        side["spare_berths"] = spare_berths(army) if combat.ground == Ground.SEA else None
    odds = attacker_odds(combat, tables.combat, Strength(), Strength())
    mover, health = player(state, tables), health_of(state.combat, tables.combat, ATTACKER)
    data.update(
        ground=Ground(combat.ground).name.lower(),
        side=SIDE_NAMES[seat],
        mover=SIDE_NAMES[mover] if mover >= 0 else None,
        own=own,
        enemy=enemy,
        odds=round(odds if seat == ATTACKER else 1 - odds, 2),
        attacker_health=health,
        attacker_starting_health=state.attacker_health,
        retreat_draws=state.drawn if combat.result else retreat_draws(state, tables, health),
        result=Result(combat.result).name.lower() if combat.result else None,
    )
    return data


def market_data(state: State, tables: Tables, seat: int) -> list[Data]:
    troops = offers(state, tables, seat, state.gold[seat]) if state.stage == Stage.BUY else 0
    return [troop_data(state.combat, tables.combat, seat, troop, 1) for troop in members(troops)]


def describe_action(state: State, tables: Tables, action: int) -> Action:
    if action >= BUY:
        troop = troop_data(state.combat, tables.combat, state.buyer, action - BUY + FRESH, 1)
        return Action(
            action, "buy", f"buy {troop.name}", troop=troop, detail=f"{troop.worth} gold: {troop_traits(troop)}"
        )
    if action >= DROWN:
        return troop_action(state.combat, tables.combat, action, "drown", action - DROWN)
    draws = retreat_draws(state, tables, health_of(state.combat, tables.combat, ATTACKER))
    return combat_view.describe_action(state.combat, tables.combat, action, f"ends in a {'draw' if draws else 'loss'}")
