"""The state of a fight between two armies."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Combat
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.kit import Array, Int8, Range, Record

SIDES = 2


class State(Record):
    armies_to_muster: Annotated[Int8, Range(0, SIDES)]
    combat: Combat
    heroes: Annotated[Array[Hero], SIDES]
