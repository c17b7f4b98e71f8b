"""A campaign's parameters and treasures, as compiled code reads them."""

import math
from typing import Annotated

from meeplegym.envs.games.nerath.combat.tables import FACE_DOWN, FIRST_GUARDIAN, CombatTables, Threat, combat_tables
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.tables.content import DELVE_CONTENT, TREASURES
from meeplegym.envs.games.nerath.tables.figures import MOST_GUARDS, TO_HIT, TREASURE_KINDS, Effect, Piece, hit_chance
from meeplegym.envs.games.nerath.tables.troops import Army, troops_of
from meeplegym.envs.kit import Array, Int8, Int16, Int32, Pack, Record, fill

DRAWN = UNSEEN = -1
TREASURES_SEEN = 12  # the observation's places
REALM_GOLD = (10, 11, 12, 13)


class Treasure(Record):
    copies: Int8
    points: Int8
    effect: Effect
    amount: Int8
    piece: Int8
    place: Int8  # in the observation, or UNSEEN
    troops: Int32  # a bit for each troop of that piece


class Tables(Record):
    combat: CombatTables
    treasures: Annotated[Array[Treasure], TREASURE_KINDS]
    danger: float  # of an average guardian, to which the score estimate is scaled
    treasure_kinds: Int8
    heroes: Army
    guardians: Annotated[Array[Int8], MOST_GUARDS]
    single_fight: bool
    dungeons: Int8
    rumours: Int8
    rounds: Int8
    target: Int16
    gold: Int16
    income: Int8
    levels: bool
    swaps: bool
    open_locks: bool


def _places(pack: Pack) -> dict[str, int]:
    """A built-in treasure keeps its place whatever is removed, so that a trained policy reads it rightly."""
    usual = dict(enumerate(DELVE_CONTENT.built_in[TREASURES]))
    kept = {name: place for place, name in usual.items() if name in pack[TREASURES] and place < TREASURES_SEEN}
    free = (place for place in range(TREASURES_SEEN) if place not in kept.values())
    return {name: kept[name] if name in kept else next(free, UNSEEN) for name in pack[TREASURES]}


def _danger(threat: Threat) -> float:
    """By the square law, from its hits a round and the rolls of a d10 that slay it."""
    rolls = sum(dice / hit_chance(10, TO_HIT + armor) for armor, dice in enumerate(threat.dice))
    return math.sqrt(threat.fire * rolls)


def campaign_tables(given: Parameters) -> Tables:
    rules, kinds, single = given.in_force(), given.guardian_kinds(), given.party is not None
    tables = Tables(
        combat=combat_tables(rules, guardians=kinds),
        heroes=rules.starting_heroes(),
        single_fight=single,
        dungeons=1 if single else rules.dungeons,
        rumours=min(rules.rumours, rules.dungeons),
        rounds=1 if single else rules.rounds,
        target=1 if single else rules.target,
        gold=DRAWN if rules.gold is None else rules.gold,
        **rules.model_dump(include={"income", "levels", "swaps", "open_locks"}),
    )
    tables.combat.traps, tables.combat.disarming = rules.traps, rules.disarm_traps
    tables.combat.disarm_before_rolling = rules.disarm_cancels == "traps"
    fill(tables.guardians, (FIRST_GUARDIAN + kinds.index(row) if row else FACE_DOWN for row in rules.given_guardians()))
    tables.danger = _danger(tables.combat.guardians[FACE_DOWN].threat)
    tables.treasure_kinds, places = len(rules.content[TREASURES]), _places(rules.content)
    for number, row in enumerate(rules.content[TREASURES].values()):
        piece = Piece[row.hero.upper()]
        figures = row.model_dump(include={"copies", "points", "amount"}) | {"place": places[row.name]}
        effect = Effect[row.effect.upper()]
        tables.treasures[number] = Treasure(effect=effect, piece=piece, troops=troops_of(piece), **figures)
    return tables
