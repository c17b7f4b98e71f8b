"""Guardians turning face up, entering a dungeon, and what comes of it: gold, levels and treasures."""

from meeplegym.envs.games.nerath.combat.rules.dice import successes
from meeplegym.envs.games.nerath.combat.state import Phase, Result, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, FACE_DOWN, GUARDIAN_NUMBERS, NO_GUARDIAN
from meeplegym.envs.games.nerath.delve.events import DelveEvent, DelveStatistic
from meeplegym.envs.games.nerath.delve.parameters import RESTOCK
from meeplegym.envs.games.nerath.delve.state import MOST_GOLD, Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables import troops
from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES, MOST_GUARDS, TREASURE_KINDS, Effect
from meeplegym.envs.games.nerath.tables.troops import Army
from meeplegym.envs.kit import Chance, announce, clear, counts_by, part, rule, scratch, tally, weighted

SEARCH_DIE = 6
_Tokens, _Treasures = counts_by(GUARDIAN_NUMBERS), counts_by(TREASURE_KINDS)


@rule
def has_room_for(state: State, tables: Tables, piece: int) -> bool:
    if figures(state.combat, tables.combat, ATTACKER).allowed >> troops.hero(piece, 1) & 1 == 0:
        return False
    group = troops.MARTIAL if troops.MARTIAL >> troops.hero(piece, 1) & 1 else troops.CASTERS
    return troops.count_of(state.ready, group) + troops.count_of(state.spent, group) < tables.combat.hero_limit


@rule
def earn(state: State, gold: int) -> None:
    state.gold = min(state.gold + gold, MOST_GOLD)


@rule
def face_down(state: State, first: int, stop: int) -> int:
    """The first of these dungeons with a face-down guardian, or `stop`."""
    for number in range(first, stop):
        for kind in state.dungeons[number]:
            if kind == FACE_DOWN:
                return number
    return stop


@rule
def reveal(state: State, tables: Tables, number: int, chance: Chance) -> None:
    """A face-down guardian is any token that is not face up somewhere."""
    tokens = part(scratch(_Tokens).counts, 0, tables.combat.guardian_numbers)
    for kind, guardian in enumerate(part(tables.combat.guardians, 0, len(tokens))):
        tokens[kind] = guardian.copies
    for dungeon in state.dungeons:
        for kind in dungeon:
            tokens[kind] = max(tokens[kind] - 1, 0)
    for slot, kind in enumerate(state.dungeons[number]):
        if kind == FACE_DOWN:
            state.dungeons[number][slot] = weighted(chance, tokens)
            announce(chance, DelveEvent.REVEAL, number + 1, state.dungeons[number][slot])
            return


@rule
def enter(state: State, tables: Tables, chance: Chance) -> None:
    """Reveal one guardian, and start the battle once none is face down."""
    number, combat = state.dungeon, state.combat
    if face_down(state, number, number + 1) == number:
        reveal(state, tables, number, chance)
    state.stage = Stage.REVEAL
    if face_down(state, number, number + 1) == number:
        return
    # In a fixed order, so that the same guardians make the same state.
    for count, kind in enumerate(state.dungeons[number]):
        slot = count
        while slot > 0 and combat.guards[slot - 1].kind < kind:
            combat.guards[slot] = combat.guards[slot - 1]
            slot -= 1
        combat.guards[slot].kind, combat.guards[slot].dice = kind, tables.combat.guardians[kind].dice
    clear(state.dungeons[number])
    tally(chance, DelveStatistic.DELVES, ATTACKER)
    state.stage, combat.phase = Stage.FIGHT, Phase.START


@rule
def _gain_levels(party: Army, total: int, chance: Chance) -> None:
    for piece in range(HERO_TYPES):
        for level in range(min(total, troops.LEVELS) - 1, 0, -1):
            count = party.counts[troops.hero(piece, level)]
            if count > 0:
                troops.add(party, troops.hero(piece, level), -count)
                troops.add(party, troops.hero(piece, level + 1), count)
                announce(chance, DelveEvent.LEVEL, piece, level + 1, count)
                tally(chance, DelveStatistic.LEVELS_GAINED, ATTACKER, count)


@rule
def return_to_camp(state: State, tables: Tables) -> None:
    state.dungeon = state.treasures_due = 0
    if state.points >= tables.target or tables.single_fight:
        state.stage = Stage.DONE
    elif state.scouting and face_down(state, 0, tables.dungeons) < tables.dungeons:
        state.stage = Stage.SCOUT
    else:
        state.stage = Stage.CAMP


@rule
def leave(state: State, tables: Tables, chance: Chance) -> None:
    """The slain stay dead and pay any survivors. The rest regain their dice, and an empty dungeon refills."""
    combat, dungeon = state.combat, state.dungeons[state.dungeon]
    party, result = combat.armies[ATTACKER], combat.result
    slain = left = gold = 0
    for slot in range(MOST_GUARDS):
        guard = combat.guards[slot]
        if guard.dice > 0:
            dungeon[left] = guard.kind
            left += 1
            if guard.dice < tables.combat.guardians[guard.kind].dice and not tables.single_fight:
                announce(chance, DelveEvent.REGAIN, guard.kind, tables.combat.guardians[guard.kind].dice)
        elif guard.kind != NO_GUARDIAN:
            slain += 1
            gold += tables.combat.guardians[guard.kind].gold
    if left == 0 and not tables.single_fight:
        for slot in range(RESTOCK):
            dungeon[slot] = FACE_DOWN
        announce(chance, DelveEvent.RESTOCK, state.dungeon + 1, RESTOCK)
    if gold > 0 and result != Result.LOST:
        earn(state, gold)
        announce(chance, DelveEvent.GOLD, gold)
        tally(chance, DelveStatistic.BONUS_GOLD, ATTACKER, gold)
    if result == Result.WON:
        tally(chance, DelveStatistic.DUNGEONS_CLEARED, ATTACKER)
        if tables.levels:
            _gain_levels(party, slain + gold, chance)
    troops.join(state.spent, party)
    clear(combat.guards)
    combat.phase, combat.result = Phase.READY, Result.UNDECIDED
    if result == Result.WON and not tables.single_fight:
        state.stage, state.dungeon = Stage.TREASURE, 0
    else:
        state.points += result == Result.WON  # a single fight is for one point
        return_to_camp(state, tables)


@rule
def search(state: State, tables: Tables, chance: Chance) -> None:
    """The automatic treasure, and Search & Open Locks by the highest surviving rogue, before it gains a level."""
    dice = troops.highest_rogue(state.combat.armies[ATTACKER]) if tables.open_locks else 0
    found = successes(chance, dice, SEARCH_DIE) > 0
    if dice > 0:
        announce(chance, DelveEvent.SEARCH, dice, int(found))
    state.treasures_due = 1 + found


@rule
def keep(state: State, tables: Tables, kind: int) -> None:
    """A treasure's lasting effect."""
    treasure, boons = tables.treasures[kind], state.combat.boons
    if treasure.effect == Effect.INCOME:
        state.extra_income += treasure.amount
    elif treasure.effect == Effect.WAND:
        boons.wands += treasure.amount
    elif treasure.effect == Effect.WARD:
        boons.wards += treasure.amount
    elif treasure.effect == Effect.FIRST_STRIKE:
        boons.first_strikers |= treasure.troops
    elif treasure.effect == Effect.SCOUTING:
        state.scouting = True


@rule
def _play(state: State, tables: Tables, kind: int, chance: Chance) -> None:
    treasure = tables.treasures[kind]
    state.treasures[kind] += 1
    state.points += treasure.points
    keep(state, tables, kind)
    announce(chance, DelveEvent.TREASURE, kind)
    if treasure.effect == Effect.GOLD:
        earn(state, treasure.amount)
    for _ in range(treasure.amount if treasure.effect == Effect.HERO else 0):
        if has_room_for(state, tables, treasure.piece):
            troops.add(state.spent, troops.hero(treasure.piece, 1), 1)
            announce(chance, DelveEvent.JOIN, treasure.piece)
    tally(chance, DelveStatistic.TREASURES, ATTACKER)
    tally(chance, DelveStatistic.POINTS, ATTACKER, treasure.points)


@rule
def draw_treasure(state: State, tables: Tables, chance: Chance) -> None:
    """With no rival to hide it from, a treasure is played at once."""
    deck, left = scratch(_Treasures).counts, 0
    for kind, treasure in enumerate(part(tables.treasures, 0, tables.treasure_kinds)):
        deck[kind] = treasure.copies - state.treasures[kind]
        left += deck[kind]
    if left > 0:
        _play(state, tables, weighted(chance, part(deck, 0, tables.treasure_kinds)), chance)
    state.treasures_due -= 1
    if state.treasures_due == 0:
        return_to_camp(state, tables)


@rule
def has_delved(state: State) -> bool:
    for visited in state.visited:
        if visited:
            return True
    return False
