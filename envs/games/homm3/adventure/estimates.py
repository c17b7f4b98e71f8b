"""What an army and a player's means are worth, and from that the likely outcome."""

from meeplegym.envs.games.homm3.adventure.rules import endings
from meeplegym.envs.games.homm3.adventure.rules.army import troop_worth
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals
from meeplegym.envs.games.homm3.adventure.state.records import HIDDEN, Player, State
from meeplegym.envs.games.homm3.adventure.state.terms import ARMY_SLOTS, Building, Foe
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER
from meeplegym.envs.kit import ratio, rule


@rule
def army_worth(player: Player, tables: Tables) -> int:
    total = 0
    for slot in range(ARMY_SLOTS):
        total += troop_worth(player, tables, slot)
    return total


@rule
def in_gold(gold: int, materials: int, valuables: int) -> int:
    return gold + 2 * materials + 6 * valuables


@rule
def _wealth(state: State, tables: Tables, seat: int) -> float:
    """A player's means, in gold. What is spent on the army and the town counts for more than what is hoarded."""
    player = state.players[seat]
    held, steps, paydays = player.resources, player.income, max(tables.rounds - state.round, 0) / 2
    total = army_worth(player, tables) + 4.0 * player.experience + 0.5 * in_gold(held[0], held[1], held[2])
    total += 0.5 * paydays * in_gold(5 * steps[0], 2 * steps[1], steps[2])
    for building in range(Building.SILVER_DWELLING, Building.MAGE_GUILD + 1):
        cost = tables.factions[player.faction].costs[building]
        total += 0.6 * player.buildings[building] * in_gold(cost[0], cost[1], cost[2])
    if state.battle.foe != Foe.NONE and seat == state.combat.attacker_seat:
        total += state.combat.worth_lost[DEFENDER] - state.combat.worth_lost[ATTACKER]
    return total


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    if are_rivals(tables):
        mines = endings.mines_of(state, tables, seat) - endings.mines_of(state, tables, 1 - seat)
        return ratio(0.12 * mines + (_wealth(state, tables, seat) - _wealth(state, tables, 1 - seat)) / 400, 1)
    done, needed = endings.progress(state, tables)
    wealth = revealed = 0.0
    for other in range(tables.players):
        wealth += _wealth(state, tables, other) / tables.players
    for tile in state.tiles:
        revealed += (tile.face != HIDDEN) / tables.map.tiles
    return ratio(done / needed + 0.2 * revealed + min(wealth / 400, 0.7) - 1, 1)
