"""The house rules that both games share, and the figures that follow from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import Field

from meeplegym.envs.games.nerath.combat.state import (
    ATTACKER,
    DEFENDER,
    FACE_DOWN,
    FIRST_GUARDIAN,
    CombatTables,
    Ground,
    GuardianFigures,
    Menace,
    SideFigures,
    TroopFeatures,
    TroopFigures,
)
from meeplegym.envs.games.nerath.figures import ARMORS, DIE_SIDES, TO_HIT, GuardianRow, Piece, hit_chance, piece_rows
from meeplegym.envs.games.nerath.troops import (
    ALL_TROOPS,
    CASTERS,
    GONE,
    HERO_LIMIT,
    MARTIAL,
    MOST_HEROES,
    Army,
    Troop,
    army_of,
    count_of,
)
from meeplegym.envs.kit import BadInput, Rules, fill

ROGUE_DICE = (8, 10, 12, 20)
SIDE_NAMES = ("attacker", "defender")


class HouseRules(Rules):
    """Every true-or-false parameter of these games is a house rule."""

    house_rules: bool = Field(True, description="False switches all the house rules off, which gives the base game.")
    levels: bool = Field(True, description="Heroes have levels 1 to 4. If not, every hero is level 1.")
    rogues: bool = Field(True, description="There are rogues. If not, a listed rogue is a fighter.")
    priests: bool = Field(True, description="There are priests. If not, a listed priest is a wizard.")
    hero_limit: bool = Field(True, description="At most 6 fighters and rogues, and 6 wizards and priests; else 12.")
    fighter_health: bool = Field(True, description="A fighter has a hit point a level, in dungeons and at sea.")
    wizard_dice: bool = Field(True, description="A wizard adds a d6 for each level gained.")
    rogue_dice: bool = Field(True, description="A rogue rolls a d8, d10, d12 or d20 by level; else always a d8.")
    priest_healing: bool = Field(True, description="A priest may heal instead of attacking, in dungeons and at sea.")

    def in_force(self) -> Self:
        """These rules, with `house_rules` applied to each switch."""
        switches = [name for name, value in self if isinstance(value, bool)]
        return self if self.house_rules else self.model_copy(update=dict.fromkeys(switches, False))

    @property
    def most_heroes(self) -> int:
        return HERO_LIMIT if self.house_rules and self.hero_limit else MOST_HEROES

    def fielded(self, troop: Troop) -> Troop:
        """What a listed troop is under the rules in force."""
        rules = self.in_force()
        absent = {Piece.ROGUE: not rules.rogues, Piece.PRIEST: not rules.priests}.get(troop.piece)
        piece = (Piece.FIGHTER if troop.piece == Piece.ROGUE else Piece.WIZARD) if absent else troop.piece
        return Troop(piece, troop.level if rules.levels else 1, troop.wounds)

    def army(self, listed: Mapping[Troop, int], what: str) -> Army:
        counts: Counter[Troop] = Counter()
        for troop, count in listed.items():
            counts[self.fielded(troop)] += count
        army = army_of(counts)
        for group, name in ((MARTIAL, "fighters and rogues"), (CASTERS, "wizards and priests")):
            if count_of(army, group) > self.most_heroes:
                raise BadInput(f"{what} has {count_of(army, group)} {name}, and the limit is {self.most_heroes}")
        return army


def may_fight(piece: Piece, ground: Ground, side: int) -> bool:
    if ground == Ground.DUNGEON:
        return side == ATTACKER and Troop(piece).is_hero
    row = piece_rows()[piece]
    return (row.at_sea if ground == Ground.SEA else row.on_land) in ("both", SIDE_NAMES[side])


def _full_health(troop: Troop, rules: HouseRules, ground: Ground) -> int:
    if troop.piece == Piece.FIGHTER and rules.fighter_health and ground != Ground.LAND:
        return troop.level
    return 1 + piece_rows()[troop.piece].durable


def _troop_figures(troop: Troop, rules: HouseRules, ground: Ground, side: int, level_cost: int) -> TroopFigures:
    row, health = piece_rows()[troop.piece], _full_health(troop, rules, ground) - troop.wounds
    sides = ROGUE_DICE[troop.level - 1] if troop.piece == Piece.ROGUE and rules.rogue_dice else row.die
    dice = max(row.attacking_dice if side == ATTACKER else 1, row.sea_dice if ground == Ground.SEA else 1)
    extra = troop.level - 1 if troop.piece == Piece.WIZARD and rules.wizard_dice else 0
    fire = [dice * hit_chance(sides, armor) + extra * hit_chance(6, armor) for armor in range(TO_HIT, TO_HIT + ARMORS)]
    worth = row.cost + level_cost * (troop.level - 1)

    def with_wounds(wounds: int) -> int:
        return ALL_TROOPS.index(troop._replace(wounds=wounds))

    figures = TroopFigures(
        features=TroopFeatures(
            health=health / 4,
            fire=fire[0],
            piercing=fire[-1],
            first_strike=row.first_strike,
            worth=min(worth / 8, 1),
        ),
        level=troop.level,
        worth=worth,
        health=health,
        die=DIE_SIDES.index(sides),
        dice=dice,
        extra_d6=extra,
        when_hit=with_wounds(troop.wounds + 1) if health > 1 else GONE,
        when_mended=with_wounds(max(troop.wounds - 1, 0)),
        unwounded=with_wounds(0),
    )
    fill(figures.fire, fire)
    return figures


def _side_figures(rules: HouseRules, ground: Ground, side: int, level_cost: int) -> SideFigures:
    figures = SideFigures()
    for number, troop in enumerate(ALL_TROOPS):
        figures.troops[number] = _troop_figures(troop, rules, ground, side, level_cost)
        exists = rules.fielded(troop) == troop and figures.troops[number].health > 0
        figures.allowed |= (exists and may_fight(troop.piece, ground, side)) << number
        figures.first_strikers |= piece_rows()[troop.piece].first_strike << number
    return figures


def _menace(shares: Sequence[tuple[GuardianRow, float]]) -> Menace:
    menace = Menace(monsters=1)
    for row, share in shares:
        fire = share * row.dice * hit_chance(row.die)
        menace.dice[row.armor - TO_HIT] += share * row.dice
        menace.fire += fire
        menace.first_fire += fire * row.first_strike
        menace.gold += share * row.gold
    return menace


def combat_tables(given: HouseRules, level_cost: int = 1, guardians: Sequence[GuardianRow] = ()) -> CombatTables:
    rules = given.in_force()
    tables = CombatTables(hero_limit=rules.most_heroes, healing=rules.priest_healing)
    for ground in Ground:
        fill(tables.sides[ground], (_side_figures(rules, ground, side, level_cost) for side in (ATTACKER, DEFENDER)))
    tokens = sum(row.copies for row in guardians)
    tables.guardians[FACE_DOWN].menace = _menace([(row, row.copies / tokens) for row in guardians])
    for number, row in enumerate(guardians, FIRST_GUARDIAN):
        tables.guardians[number] = GuardianFigures(
            menace=_menace([(row, 1)]),
            hit_chance=hit_chance(row.die),
            die=DIE_SIDES.index(row.die),
            armor=row.armor - TO_HIT,
            **row.model_dump(include={"copies", "dice", "first_strike", "gold"}),
        )
    return tables
