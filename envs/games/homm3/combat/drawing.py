"""A fight's picture, from `fight_data`. An adventure pastes `fight_board` into a picture of its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from meeplegym.envs.games.homm3.combat.actions import ACTIONS, seen_by
from meeplegym.envs.games.homm3.combat.state import COLUMNS, ROWS, SPACE_NAMES
from meeplegym.envs.games.homm3.heroes.actions import CARD_ACTIONS
from meeplegym.envs.games.homm3.heroes.drawing import draw_hand
from meeplegym.envs.kit import Data, Picture, palette, pieces

CELL_WIDTH, CELL_HEIGHT, MARGIN = 132, 104, 24
BOARD_WIDTH, BOARD_HEIGHT = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
WIDTH, HEIGHT = 1008, 688  # a 1366 by 768 window shows it unshrunk
_GAP, _LEAST_LOG = 8, 70
_TYPE_ICONS = {"ground": "boot", "flying": "wing", "ranged": "arrow"}
_STACK_TEXTS = {
    "attack": "+1 attack",
    "defense": "+1 defense",
    "hp": "+1 HP",
    "initiative": "+2 initiative",
    "undrawn": "? until the fight begins",
}
_STACK_ICONS = {"attack": "sword", "defense": "shield", "hp": "heart", "initiative": "bolt"}
_MARKS = (
    ("activated", "tick", palette.GREY, "has acted this round"),
    ("retaliated", "again", palette.GREY, "has retaliated"),
    ("defending", "shield", palette.GREEN, "is defending"),
    ("paralysed", "hourglass", palette.PURPLE, "is paralysed"),
    ("corroded", "shield", palette.RED, "is corroded"),
    ("boost_rounds", "sword", palette.RED, "has an Attack token"),
    ("power_spent", "cross", palette.GREY, "has spent its power"),
)


def _centre(space: str, side: int) -> tuple[float, float]:
    """Each side sees its own back line at the bottom."""
    row, column = divmod(seen_by(side, SPACE_NAMES.index(space)), COLUMNS)
    return MARGIN + (column + 0.5) * CELL_WIDTH, MARGIN + (ROWS - row - 0.5) * CELL_HEIGHT


class _Clicks(NamedTuple):
    """The ids at which a game's action space has the fight's actions, and the cards' if it has them."""

    first_action: int
    first_card: int | None

    def about(self, subject: str, index: int) -> list[int]:
        return [
            first + block.start + index
            for first, actions in zip(self, (ACTIONS, CARD_ACTIONS), strict=True)
            for block in actions.values()
            if first is not None and block.about == subject
        ]

    def on_unit(self, unit: Data, fight: Data) -> list[int]:
        return self.about("allies" if unit.side == fight.side else "enemies", int(unit.label[1:]) - 1)


def _tip(unit: Data) -> str:
    figures = f"Attack {unit.attack}, defense {unit.defense}, HP {unit.hp}/{unit.max_hp}, initiative {unit.initiative}"
    lines = [f"{unit.label} {unit.name} ({unit.tier}, {unit.type})", figures, *unit.abilities]
    lines += [f"Its next life has {unit.spare_hp} HP."] * bool(unit.spare_hp)
    lines += [f"Stack token: {_STACK_TEXTS[unit.stack]}."] if unit.stack else []
    lines += [f"Enchanted: {name}." for name in unit.enchantments]
    return "\n".join(lines + [f"It {meaning}." for key, _, _, meaning in _MARKS if unit[key]])


def _draw_ground(picture: Picture, fight: Data, clicks: _Clicks) -> None:
    naval = fight.board != "regular"
    ground, around = (palette.WOOD, palette.WATER) if naval else (palette.GRASS, palette.FOREST)
    picture.rect(0, 0, BOARD_WIDTH, BOARD_HEIGHT, around, radius=10)
    for space, name in enumerate(SPACE_NAMES):
        x, y = _centre(name, fight.side)
        left, top = x - CELL_WIDTH / 2, y - CELL_HEIGHT / 2
        if space < COLUMNS:
            picture.text(x, BOARD_HEIGHT - MARGIN / 2, name[2:], 11, palette.SLATE, align="center")
        if space % COLUMNS == 0:
            picture.text(MARGIN / 2, y, name[:2], 11, palette.SLATE, align="center")
        if name in fight.gaps:
            for across, down in ((-32, -22), (26, -4), (-14, 24)):
                pieces.icon(picture, x + across, y + down, "waves", 22, palette.mix(around, palette.BLUE, 0.35))
            continue
        fill = palette.mix(ground, palette.WHITE, 0.18 * (sum(divmod(space, COLUMNS)) % 2))
        picture.rect(left, top, CELL_WIDTH, CELL_HEIGHT, fill)
        for plank in (1, 2, 3) if naval else ():
            seam = top + plank * CELL_HEIGHT / 4
            picture.line([(left, seam), (left + CELL_WIDTH, seam)], palette.mix(fill, palette.BROWN, 0.18))
        picture.rect(left, top, CELL_WIDTH, CELL_HEIGHT, None, palette.mix(ground, palette.INK, 0.45), 1.2)
        actions = clicks.about("board", seen_by(fight.side, space))
        picture.rect(left + 4, top + 4, CELL_WIDTH - 8, CELL_HEIGHT - 8, radius=8, actions=actions)


def _draw_unit(picture: Picture, unit: Data, fight: Data, clicks: _Clicks) -> None:
    (x, y), colour = _centre(unit.space, fight.side), palette.SEATS[unit.side]
    width, height, corner = CELL_WIDTH - 16, CELL_HEIGHT - 16, 2 if unit.side else 12
    left, top = x - width / 2, y - height / 2
    if fight.active and fight.active.label == unit.label:
        unit = Data(unit, activated=False)  # it is still acting
        picture.rect(left - 5, top - 5, width + 10, height + 10, palette.GOLD, palette.INK, 1.2, radius=corner + 4)
    picture.rect(left, top, width, height, palette.PAPER, radius=corner)
    picture.rect(left, top, width, 32, colour, radius=corner)
    picture.rect(left, top + 16, width, 16, colour)
    picture.text(left + 6, top + 11, unit.label, 11, palette.WHITE, face="bold")
    pieces.icon(picture, left + 14, top + 24, _TYPE_ICONS[unit.type], 11, palette.WHITE)
    name = unit.name.removeprefix("Neutral ")  # which would often take a third line
    picture.paragraph(left + 28, top + 2, width - 31, name, 11, palette.WHITE, face="bold", height=29)
    pieces.stat(picture, left + 7, top + 43, "sword", unit.attack)
    pieces.stat(picture, left + 41, top + 43, "shield", unit.defense)
    pieces.stat(picture, left + 75, top + 43, "bolt", unit.initiative)
    health = f"{unit.hp}/{unit.max_hp}" + f"+{unit.spare_hp}" * bool(unit.spare_hp)
    end = pieces.stat(picture, left + 7, top + 60, "heart", health, 11, palette.RED)
    pieces.meter(picture, end - 3, top + 56, left + width - 4 - end, 8, unit.hp, unit.max_hp)
    marks = [(sign, fill) for key, sign, fill, _ in _MARKS if unit[key]]
    marks += [("flame" if name == "fire shield" else "spark", palette.PURPLE) for name in unit.enchantments]
    for index, (sign, fill) in enumerate(marks):
        pieces.token(picture, left + 14 + min(17, 64 / len(marks)) * index, top + 77, 7.5, sign, fill)
    if unit.stack:
        picture.rect(left + width - 39, top + 69, 33, 15, palette.GOLD, palette.BROWN, radius=4)
        picture.text(left + width - 37, top + 76.5, _STACK_TEXTS[unit.stack][:2], 10, face="bold")
        if unit.stack in _STACK_ICONS:
            pieces.icon(picture, left + width - 14, top + 76.5, _STACK_ICONS[unit.stack], 10)
    actions = clicks.on_unit(unit, fight)
    picture.rect(left, top, width, height, None, colour, 1.5, radius=corner, actions=actions, tip=_tip(unit))


def _last_activation(events: Sequence[Data]) -> list[Data]:
    """The move and the strikes of the unit that acted last, with the answers to them."""
    shown: list[Data] = []
    actor = None
    for event in (event for event in events if event.kind in ("move", "strike") and "unit" in event):
        if event.get("blow") != "retaliation" and event.unit != actor:
            actor, shown = event.unit, []
        shown.append(event)
    return shown


def _draw_strike(picture: Picture, start: tuple[float, float], end: tuple[float, float]) -> None:
    across, down = end[0] - start[0], end[1] - start[1]
    length = (across**2 + down**2) ** 0.5
    if length > 0:
        # From edge to edge and off the centre line, so that a retaliation lies beside the attack.
        share = min((CELL_WIDTH / 2 - 12) / max(abs(across), 1), (CELL_HEIGHT / 2 - 11) / max(abs(down), 1))
        aside_x, aside_y = -down / length * 12, across / length * 12
        ends = [(x + aside_x, y + aside_y) for x, y in (start, end)]
        pieces.arrow(picture, ends[0], ends[1], palette.INK, 3, margin=share * length)


def fight_board(
    fight: Data, events: Sequence[Data] = (), first_action: int = 0, first_card: int | None = None
) -> Picture:
    """The board alone. The fight's actions start at the id `first_action`, and the cards' at `first_card`."""
    picture, clicks = Picture(BOARD_WIDTH, BOARD_HEIGHT, None), _Clicks(first_action, first_card)
    _draw_ground(picture, fight, clicks)
    placed = [unit for unit in fight.allies + fight.enemies if unit.space]
    centres, latest = {unit.label: _centre(unit.space, fight.side) for unit in placed}, _last_activation(events)
    for event in (event for event in latest if event.kind == "move" and event.get("to") in SPACE_NAMES):
        start, end = _centre(event.space, fight.side), _centre(event.to, fight.side)
        picture.circle(*start, 6, palette.SLATE)
        picture.line([start, end], palette.SLATE, 3, dash=7)
    for unit in placed:
        _draw_unit(picture, unit, fight, clicks)
    damage = Counter[str]()
    for event in (event for event in latest if event.kind == "strike" and event.target in centres):
        _draw_strike(picture, centres.get(event.unit, centres[event.target]), centres[event.target])
        damage[event.target] += event.damage
    for target, total in damage.items():
        x, y = centres[target]
        pieces.token(picture, x + CELL_WIDTH / 2 - 7, y - CELL_HEIGHT / 2 + 1, 13, str(-total), palette.INK)
    return picture


def _roster_row(unit: Data, width: int, with_abilities: bool) -> Picture:
    row, colour = Picture(width, 24, None), palette.SEATS[unit.side]
    present = unit.space or unit.standing == "waiting"
    fill = colour if present else palette.mix(colour, palette.PAPER, 0.65)
    pieces.token(row, 18, 12, 11, unit.label, fill, shape=pieces.SEAT_SHAPES[unit.side])
    row.text(36, 12, unit.name, 11, palette.INK if present else palette.FADED, face="bold", fit=width - 84)
    if unit.space:
        pieces.stat(row, width - 40, 12, "bolt", unit.initiative, 11)
    else:
        row.text(width - 6, 12, unit.standing, 10, palette.FADED, align="right")
    if with_abilities and unit.abilities:
        row.height = int(row.paragraph(36, 19, width - 40, "; ".join(unit.abilities), 10, palette.FADED)) + 4
    return row


def _roster(fight: Data, width: int, clicks: _Clicks, with_abilities: bool) -> Picture:
    """Every unit, in order of initiative."""
    units = sorted(fight.allies + fight.enemies, key=lambda unit: (not unit.space, -unit.initiative, unit.side))
    rows = [_roster_row(unit, width - 8, with_abilities) for unit in units]
    picture = Picture(width, 32 + sum(row.height for row in rows), None)
    top = pieces.panel(picture, 0, 0, width, picture.height, "Order of play")
    for unit, row in zip(units, rows, strict=True):
        if fight.active and fight.active.label == unit.label:
            picture.rect(4, top, width - 8, row.height, palette.mix(palette.GOLD, palette.WHITE, 0.7), radius=5)
        picture.paste(row, 4, top)
        picture.rect(4, top, width - 8, row.height, radius=5, actions=clicks.on_unit(unit, fight), tip=_tip(unit))
        top += row.height
    return picture


def with_dice(events: Sequence[Data]) -> list[Data]:
    """The events, with each strike's die in the form that `event_log` draws."""
    return [
        Data(event, dice=[f"{event.die:+}" if event.die else "0"]) if event.kind == "strike" else event
        for event in events
    ]


def _side_panels(fight: Data, width: int, room: int, first_card: int | None) -> list[Picture]:
    """The hand comes first. The roster gives up its abilities, and then its place, to leave the hand room."""
    panels = []
    if fight.hero and first_card is not None:
        panels.append(draw_hand(fight.hero, fight.enemy_hero, width, first_card, palette.SEATS[fight.side]))
        room -= panels[0].height + _GAP
    rosters = (_roster(fight, width, _Clicks(0, first_card), with_abilities) for with_abilities in (True, False))
    return panels + list(islice((roster for roster in rosters if roster.height <= room), 1))


def draw_fight(fight: Data, events: Sequence[Data], title: str, stakes: str, first_card: int | None) -> Picture:
    """The board and what is at stake, beside the hero's hand, the units' order and the last moves."""
    picture, top, bottom = Picture(WIDTH, HEIGHT), pieces.HEADING + _GAP, HEIGHT - _GAP
    pieces.heading(picture, title, fight.prompt)
    picture.paste(fight_board(fight, events, first_card=first_card), 12, top)
    below = top + BOARD_HEIGHT + _GAP
    pieces.panel(picture, 12, below, BOARD_WIDTH, bottom - below)
    picture.paragraph(22, below + 7, BOARD_WIDTH - 20, stakes, 13, face="bold", height=bottom - below - 8)
    left, width = BOARD_WIDTH + 24, WIDTH - BOARD_WIDTH - 36
    for panel in _side_panels(fight, width, bottom - top, first_card):
        picture.paste(panel, left, top)
        top += panel.height + _GAP
    if bottom - top >= _LEAST_LOG:
        quiet = f" (rounds without damage: {fight.quiet_rounds})" * bool(fight.quiet_rounds)
        pieces.event_log(picture, left, top, width, bottom - top, with_dice(events), f"Last moves{quiet}")
    return picture
