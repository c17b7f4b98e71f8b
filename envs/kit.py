"""All that a game's author needs, in one import. docs/own-game.md shows how it fits together.

Only the names in `__all__` are public. The others are here for the package's own games.
"""

from meeplegym.envs.compiler.primitives import clear, copy_into, require, rule, scratch
from meeplegym.envs.compiler.primitives import count_bits as count_bits
from meeplegym.envs.compiler.primitives import lowest_bit as lowest_bit
from meeplegym.envs.compiler.primitives import part as part
from meeplegym.envs.compiler.records import Array, Float32, Int8, Int16, Int32, Named, Record, fill
from meeplegym.envs.core.chance import Chance, announce, confide, happens, hits, pick, tally, weighted
from meeplegym.envs.core.data import Action, Data
from meeplegym.envs.core.game import CHANCE, OVER, SET_UP, Compiled, Game, Mask, Rules, Values
from meeplegym.envs.core.layout import Actions, Grid, ratio
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.render import palette, pieces
from meeplegym.envs.render.picture import Picture

__all__ = [
    "CHANCE",
    "OVER",
    "SET_UP",
    "Action",
    "Actions",
    "Array",
    "BadInput",
    "Chance",
    "Compiled",
    "Data",
    "Float32",
    "Game",
    "Grid",
    "Int8",
    "Int16",
    "Int32",
    "Mask",
    "Named",
    "Picture",
    "Record",
    "Rules",
    "Values",
    "announce",
    "clear",
    "confide",
    "copy_into",
    "fill",
    "happens",
    "hits",
    "palette",
    "pick",
    "pieces",
    "ratio",
    "require",
    "rule",
    "scratch",
    "tally",
    "weighted",
]
