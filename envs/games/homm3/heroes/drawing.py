"""A hero's hand of cards, for the foot of a picture."""

from meeplegym.envs.games.homm3.heroes.actions import PLAY, PLAY_SECOND
from meeplegym.envs.kit import Data, Picture, palette, pieces

HAND_HEIGHT = 148
_WIDEST_CARD = 150


def _summary(hero: Data) -> str:
    piles = f"{hero.hand_size} in hand, {len(hero.discards)} discarded"
    return f"{piles}, morale {hero.morale:+}, expert uses {hero.expert_uses}"


def draw_hand(hero: Data, enemy: Data | None, width: int, first_card: int, colour: str = palette.BLUE) -> Picture:
    """From `hero_data`. `first_card` is the id at which the game's action space has the cards' actions."""
    picture = Picture(width, HAND_HEIGHT, None)
    top = pieces.panel(picture, 0, 0, width, HAND_HEIGHT)
    picture.text(10, 15, f"Your hero: {_summary(hero)}", 12, palette.FADED, face="bold", fit=width / 2 - 20)
    if enemy:
        words, known = f"Enemy hero: {_summary(enemy)}", [card.name for card in enemy.hand or ()]
        picture.text(width - 10, 15, words, 12, palette.FADED, align="right", fit=width / 2 - 20)
        picture.rect(width / 2, 4, width / 2 - 4, 22, tip="\n".join(known))
    pitch = min(_WIDEST_CARD, (width - 14) / max(len(hero.hand), 1))
    for slot, card in enumerate(hero.hand):
        ways, actions = card.text.replace(" | ", "\nor: "), [first_card + way + slot for way in (PLAY, PLAY_SECOND)]
        pieces.card(
            picture, 10 + slot * pitch, top + 22, pitch - 6, HAND_HEIGHT - 38, card.name, ways, colour, actions=actions
        )
    return picture
