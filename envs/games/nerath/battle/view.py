"""`NerathBattle` as data, and its actions' names."""

from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.battle.rules.buying import offers, quantity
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
        data.update(
            decision="buy", prompt=f"Buy {'a lot' if state.dealt else 'a troop'}. Gold left: {state.gold[state.buyer]}."
        )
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
        market=_market_data(state, tables, seat),
        odds=round(odds if seat == ATTACKER else 1 - odds, 2),
        attacker_health=health,
        attacker_starting_health=state.attacker_health,
        retreat_draws=state.drawn if combat.result else retreat_draws(state, tables, health),
        result=Result(combat.result).name.lower() if combat.result else None,
    )
    return data


def _offer_data(state: State, tables: Tables, side: int, number: int, count: int) -> Data:
    troop = troop_data(state.combat, tables.combat, side, number, count)
    return Data(troop, price=count * troop.worth)


def _market_data(state: State, tables: Tables, seat: int) -> list[Data]:
    """What the seat can buy, and the lots that it cannot."""
    own = offers(state, tables, seat) if state.stage == Stage.BUY else 0
    counts = {troop: state.market.counts[troop] for troop in members(state.market.present)}
    counts |= {troop: quantity(state, tables, seat, troop) for troop in members(own)}
    return [
        Data(_offer_data(state, tables, seat, troop, count), can_buy=bool(own >> troop & 1))
        for troop, count in sorted(counts.items())
    ]


def describe_action(state: State, tables: Tables, action: int) -> Action:
    if action >= BUY:
        number = action - BUY + FRESH
        troop = _offer_data(state, tables, state.buyer, number, quantity(state, tables, state.buyer, number))
        price = f"{troop.price} gold" + f" for {troop.count}, each" * (troop.count > 1)
        return Action(action, "buy", f"buy {troop.name}", troop=troop, detail=f"{price}: {troop_traits(troop)}")
    if action >= DROWN:
        return troop_action(state.combat, tables.combat, action, "drown", action - DROWN)
    draws = retreat_draws(state, tables, health_of(state.combat, tables.combat, ATTACKER))
    return combat_view.describe_action(state.combat, tables.combat, action, f"ends in a {'draw' if draws else 'loss'}")
