"""An adventure's picture, from its data: the fight, or the map with the hand, the players and the choices."""

from collections.abc import Iterator, Sequence

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.drawing.board import draw_map
from meeplegym.envs.games.homm3.adventure.drawing.panels import choices_panel, player_panel, rotations_panel
from meeplegym.envs.games.homm3.adventure.drawing.siege import defences
from meeplegym.envs.games.homm3.combat.drawing import HEIGHT, WIDTH, draw_fight, with_dice
from meeplegym.envs.games.homm3.heroes.drawing import draw_hand
from meeplegym.envs.kit import Data, Picture, palette, pieces

MAP_WIDTH, MAP_HEIGHT = 620, 480
_GAP, _LEAST_LOG = 6, 70
_FIGHT_BOARD = (12, pieces.HEADING + 8)  # where `draw_fight` puts it


def _hand(data: Data) -> Picture:
    """A click on a card also answers a question about it."""
    hero = data.players[data.seat].hero
    picture = draw_hand(hero, None, MAP_WIDTH, actions.CARDS, palette.SEATS[data.seat])
    for index, (spot, card) in enumerate(zip(picture.spots, hero.hand, strict=True)):
        answers = [actions.CHOOSE + at for at, option in enumerate(data.options) if option.get("card") == card.name]
        picture.spots[index] = spot._replace(actions=(*spot.actions, *answers))
    return picture


def _choices(data: Data, width: int) -> Iterator[list[Picture]]:
    """Ways to show what can be chosen, the fullest first."""
    if data.decision == "rotate":
        yield [rotations_panel(data, width)]
    if data.options:
        options = [Data(option, id=actions.CHOOSE + at) for at, option in enumerate(data.options)]
        for with_details in (False,) if data.decision in ("hand", "exchange") else (True, False):
            yield [choices_panel("Choose", options, width, with_details)]
    elif data.decision in ("turn", "prepare"):
        now, later = ([one for one in data.purchases if one.allowed == allowed] for allowed in (True, False))
        buildings = [one for one in later if "building" in one]
        for shown, with_details in ((now + later, True), (now + buildings, True), (now, True), (now, False)):
            yield [choices_panel("Your town", shown, width, with_details)] if shown else []
    yield []


def _side_panels(data: Data, width: int, room: int) -> list[Picture]:
    players = [player_panel(one, width, one.seat == data.seat or len(data.players) < 3) for one in data.players]
    layouts = (shown + choices for choices in _choices(data, width) for shown in (players, [players[data.seat]]))
    return next(panels for panels in layouts if sum(panel.height + _GAP for panel in panels) <= room)


def draw_adventure(data: Data, events: Sequence[Data], title: str, goal: str) -> Picture:
    heading = f"{title}: round {data.round} of {data.rounds}"
    if data.decision in ("fight", "extend", "place_gate", "aim_tower"):
        picture = draw_fight(Data(data.fight, prompt=data.prompt), events, heading, data.stakes, actions.CARDS)
        picture.paste(defences(data), *_FIGHT_BOARD)
        return picture
    picture, top, bottom, hand = Picture(WIDTH, HEIGHT), pieces.HEADING + _GAP, HEIGHT - _GAP, _hand(data)
    pieces.heading(picture, heading, f"{goal}: {data.progress.done} of {data.progress.needed}")
    picture.paste(draw_map(data, MAP_WIDTH, min(MAP_HEIGHT, bottom - top - hand.height - _GAP)), _GAP, top)
    picture.paste(hand, _GAP, bottom - hand.height)
    left, width = MAP_WIDTH + 2 * _GAP, WIDTH - MAP_WIDTH - 3 * _GAP
    top = int(picture.paragraph(left + 2, top, width - 4, data.prompt, 13, face="bold")) + _GAP
    for panel in _side_panels(data, width, bottom - top + _GAP):
        picture.paste(panel, left, top)
        top += panel.height + _GAP
    if bottom - top >= _LEAST_LOG:
        pieces.event_log(picture, left, top, width, bottom - top, with_dice(events))
    return picture
