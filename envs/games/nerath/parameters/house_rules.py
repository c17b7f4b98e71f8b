"""The house rules that both games share."""

from collections import Counter
from collections.abc import Mapping
from typing import Self

from pydantic import Field

from meeplegym.envs.games.nerath.tables import troops
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import Army, Troop
from meeplegym.envs.kit import BadInput, ContentRules


class HouseRules(ContentRules):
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
        return troops.HERO_LIMIT if self.house_rules and self.hero_limit else troops.MOST_HEROES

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
        army = troops.army_of(counts)
        for group, name in ((troops.MARTIAL, "fighters and rogues"), (troops.CASTERS, "wizards and priests")):
            if troops.count_of(army, group) > self.most_heroes:
                raise BadInput(f"{what} has {troops.count_of(army, group)} {name}, and the limit is {self.most_heroes}")
        return army
