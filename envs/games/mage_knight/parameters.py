"""What a user may set."""

from typing import ClassVar

from pydantic import Field

from meeplegym.envs.games.mage_knight.tables.content import CONTENT
from meeplegym.envs.kit import ContentRules

MOST_CHESTS = 4


class Parameters(ContentRules):
    data_files: ClassVar = CONTENT

    players: int = Field(2, ge=2, le=4, description="The number of players.")
    captains: int = Field(1, ge=1, le=5, description="Captains for each player, which also sets the starting gold.")
    actions: int = Field(2, ge=1, le=8, description="Actions in a turn.")
    hero_captains: bool = Field(
        True, description="Whether captains are heroes. If not, Baton Pass replaces the cards that sell levels."
    )
    chests: int = Field(
        4, ge=0, le=MOST_CHESTS, description="Chests set aside. With 0, Nightfall replaces the cards that place them."
    )
    rounds: int = Field(30, ge=1, le=200, description="The round after which the tie-break decides.")
    terrain: int = Field(25, ge=0, le=50, description="Pieces of terrain scattered, for every 100 hexes.")
