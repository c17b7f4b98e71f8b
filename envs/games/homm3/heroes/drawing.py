"""A hero's hand of cards, as a list for the side of a picture."""

from meeplegym.envs.games.homm3.heroes.actions import PLAY, PLAY_SECOND
from meeplegym.envs.kit import Data, Picture, palette, pieces

_NAME_WIDTH = 104


def _summary(hero: Data) -> str:
    return f"{hero.hand_size} in hand, morale {hero.morale:+}, expert uses {hero.expert_uses}"


def _card_row(card: Data, width: int, colour: str) -> Picture:
    row = Picture(width, 0, None)
    name = row.paragraph(6, 2, _NAME_WIDTH, card.name, 11, colour, face="bold")
    text = row.paragraph(_NAME_WIDTH + 10, 3, width - _NAME_WIDTH - 14, card.text.replace(" | ", "; or "), 10)
    row.height = int(max(name, text)) + 4
    return row


def draw_hand(hero: Data, enemy: Data | None, width: int, first_card: int, colour: str = palette.BLUE) -> Picture:
    """From `hero_data`, as high as its texts need. The cards' actions start at the id `first_card`."""
    rows, top = [_card_row(card, width - 8, colour) for card in hero.hand], 44 if enemy else 28
    picture = Picture(width, top + sum(row.height for row in rows) + 4, None)
    pieces.panel(picture, 0, 0, width, picture.height, f"Your hero: {_summary(hero)}")
    if enemy:
        picture.text(10, 32, f"Enemy hero: {_summary(enemy)}", 11, palette.FADED)
        picture.rect(4, 24, width - 8, 16, tip="\n".join(card.name for card in enemy.hand or ()))
    for slot, row in enumerate(rows):
        picture.line([(8, top), (width - 8, top)], palette.RULE)
        picture.paste(row, 4, top)
        picture.rect(
            4, top, width - 8, row.height, radius=5, actions=[first_card + way + slot for way in (PLAY, PLAY_SECOND)]
        )
        top += row.height
    return picture
