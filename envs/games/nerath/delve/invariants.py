"""What a campaign relies on, beyond the ranges of its fields."""

from meeplegym.envs.games.nerath.combat import invariants as combat_invariants
from meeplegym.envs.games.nerath.combat.state import Phase, Result
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, NO_GUARDIAN, Ground
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.troops import CASTERS, MARTIAL, WOUNDED, count_of
from meeplegym.envs.kit import require, rule


@rule
def _check_heroes(state: State, tables: Tables) -> None:
    party = state.combat.armies[ATTACKER]
    for army in (state.ready, state.spent):
        combat_invariants.check_army(army, tables.combat.sides[Ground.DUNGEON][ATTACKER], tables.combat)
        require(army.present & WOUNDED == 0, "wounds last only for a battle")
    for group in (MARTIAL, CASTERS):
        total = count_of(state.ready, group) + count_of(state.spent, group) + count_of(party, group)
        require(total <= tables.combat.hero_limit, "there are too many heroes")
    require(party.present == 0 or Stage.PARTY <= state.stage <= Stage.SEARCH, "a party exists only for a delve")
    require(party.present != 0 or state.stage != Stage.REVEAL, "only a party reveals guardians")


@rule
def _check_dungeons(state: State, tables: Tables) -> None:
    inside = state.stage in (Stage.FIGHT, Stage.SEARCH)
    require(state.visited[state.dungeon] or not Stage.PARTY <= state.stage <= Stage.SEARCH, "a delve is a visit")
    for number, dungeon in enumerate(state.dungeons):
        count = 0
        for kind in dungeon:
            count += kind != NO_GUARDIAN
        if number >= tables.dungeons or (inside and number == state.dungeon):
            require(count == 0, "guardians are listed for a dungeon that is out of play, or whose battle is on")
        else:
            require(count > 0 or state.stage in (Stage.SET_UP, Stage.DONE), "each dungeon needs a guardian")
    for guard in state.combat.guards:
        require(inside or guard.kind == NO_GUARDIAN, "guards belong to a battle")


@rule
def invariants(state: State, tables: Tables) -> None:
    combat, stage = state.combat, state.stage
    require(stage == Stage.SET_UP or combat.ground == Ground.DUNGEON, "the ground is a dungeon")
    combat_invariants.check(combat, tables.combat)
    require((stage == Stage.FIGHT) == (Phase.READY < combat.phase < Phase.OVER), "a battle's phase needs that stage")
    require((stage == Stage.SEARCH) == (combat.phase == Phase.OVER), "a battle that is over is followed by the search")
    require(stage != Stage.SEARCH or combat.result == Result.WON, "only winners search")
    require(stage == Stage.SET_UP or state.round > 0, "the rounds count from 1")
    require(state.points < tables.target or stage in (Stage.TREASURE, Stage.DONE), "the target is already reached")
    require((stage == Stage.TREASURE) == (state.treasures_due > 0), "treasures are due after a win, and only then")
    if tables.single_fight:
        require(stage in (Stage.SET_UP, Stage.REVEAL, Stage.FIGHT, Stage.DONE), "a single fight has no camp")
    for kind, treasure in enumerate(tables.treasures):
        require(state.treasures[kind] <= treasure.copies, "the deck has fewer copies of a treasure")
    _check_heroes(state, tables)
    _check_dungeons(state, tables)
