"""A Citadel's defences, drawn over the picture of the fight."""

from meeplegym.envs.games.homm3.adventure.actions import CHOOSE
from meeplegym.envs.games.homm3.adventure.rules.siege import TOWER
from meeplegym.envs.games.homm3.combat.actions import seen_by
from meeplegym.envs.games.homm3.combat.drawing import BOARD_HEIGHT, BOARD_WIDTH, CELL_HEIGHT, CELL_WIDTH, MARGIN
from meeplegym.envs.games.homm3.combat.state import COLUMNS, SPACE_NAMES, TOWER_HP
from meeplegym.envs.kit import Data, Picture, palette, pieces

_TOWER_WIDTH = 220


def defences(data: Data) -> Picture:
    """As large as the fight's board. A click on one of them attacks it."""
    picture, fight = Picture(BOARD_WIDTH, BOARD_HEIGHT, None), data.fight
    taken, top = {unit.space for unit in fight.allies + fight.enemies}, (BOARD_HEIGHT - CELL_HEIGHT) / 2
    for space, kind in fight.walls.items():
        number = SPACE_NAMES.index(space)
        left = MARGIN + seen_by(fight.side, number) % COLUMNS * CELL_WIDTH
        if space not in taken:
            fill = palette.BROWN if kind == "gate" else palette.SLATE
            attack = [CHOOSE + number % COLUMNS] if data.decision == "fight" else []
            picture.rect(left + 4, top + 34, CELL_WIDTH - 8, 36, fill, palette.INK, radius=4, actions=attack)
            picture.text(left + CELL_WIDTH / 2, top + 52, kind.title(), 12, palette.WHITE, face="bold", align="center")
    if fight.tower_hp:
        left, attack = (BOARD_WIDTH - _TOWER_WIDTH) // 2, [CHOOSE + TOWER] if data.decision == "fight" else []
        picture.rect(left, 2, _TOWER_WIDTH, MARGIN - 4, palette.SLATE, palette.INK, radius=4, actions=attack)
        pieces.icon(picture, left + 14, MARGIN / 2, "tower", 14, palette.WHITE)
        told = f"Defender's Arrow Tower: HP {fight.tower_hp}/{TOWER_HP}"
        picture.text(left + 28, MARGIN / 2, told, 11, palette.WHITE, face="bold")
    return picture
