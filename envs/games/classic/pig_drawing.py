"""Pig's picture."""

from collections.abc import Sequence

from meeplegym.envs.kit import Data, Picture, palette, pieces


def draw_pig(data: Data, seat: int, mover: int, events: Sequence[Data], roll: int, hold: int) -> Picture:
    picture = Picture(640, 368)
    over = max(data.own_score, data.other_score) >= data.goal
    turn = "Your turn" if mover == seat else "Your opponent's turn"
    ending = "You have won" if data.own_score >= data.goal else "You have lost"
    pieces.heading(picture, f"Pig, to {data.goal}", ending if over else turn)
    for row, (who, score) in enumerate(((seat, data.own_score), (1 - seat, data.other_score))):
        y, colour, rolling = 56 + 80 * row, palette.SEATS[who], who == mover and not over
        pieces.panel(picture, 12, y, 412, 72)
        pieces.token(picture, 46, y + 36, 20, who, colour, shape=pieces.SEAT_SHAPES[who], active=rolling)
        picture.text(82, y + 22, "You" if who == seat else "Opponent", 15, face="bold")
        at_stake = data.turn_total * rolling
        picture.text(410, y + 22, f"{score} + {at_stake}" if at_stake else score, 18, face="bold", align="right")
        pieces.meter(picture, 82, y + 42, 328, 16, score + at_stake, data.goal, palette.GOLD)
        picture.rect(82, y + 42, 328 * score / data.goal, 16, colour, radius=3)
    pieces.panel(picture, 12, 216, 412, 140, "Last roll")
    rolls = [event.points for event in events if event.kind == "roll"]
    pieces.die(picture, 82, 294, 84, rolls[-1] if rolls else "", actions=roll)
    picture.text(208, 280, data.turn_total, 36, face="bold", align="center")
    picture.text(208, 316, "at stake", 13, palette.FADED, align="center")
    pieces.button(picture, 290, 244, 120, 42, "Roll", roll)
    pieces.button(picture, 290, 298, 120, 42, "Hold", hold)
    pieces.event_log(picture, 436, 56, 192, 300, events)
    return picture
