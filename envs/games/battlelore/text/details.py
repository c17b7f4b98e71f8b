"""One line on the cost and effect of an action, from its arguments."""

from meeplegym.envs.games.battlelore.rules.targeting import Shield
from meeplegym.envs.games.battlelore.state import Phase
from meeplegym.envs.games.battlelore.tables.commands import CommandRow
from meeplegym.envs.kit import Data, counted

_SHIELDS: dict[int, str] = {
    Shield.MISS: "shields miss",
    Shield.FLAG: "shields are flags",
    Shield.HIT: "shields hit",
    Shield.PARRIED_HIT: "shields hit, but it cancels one",
}


def _line(*parts: object) -> str:
    return "; ".join(str(part) for part in parts if part)


def _summary(unit: Data) -> str:
    return f"{unit.kind} at {unit.hex}, {unit.figures}/{unit.full_figures} figures"


def _exposure(choice: Data) -> str:
    threats = choice.threats and f"in reach of {', '.join(choice.threats)}"
    return _line(f"nearest enemy {choice.nearest_enemy} away", threats)


def of_place(place: Data, phase: int) -> str:
    targets = ", ".join(f"{target.name} ({counted(target.dice, 'die', 'dice')})" for target in place.targets)
    return _line(
        f"{place.terrain}, {' and '.join(place.sections)}",
        not place.may_fight and phase != Phase.RETREAT and "cannot fight",
        targets and f"can attack {targets}",
        place.bold and f"bold {place.bold}",
        _exposure(place),
    )


def of_attack(attack: Data, shield: int) -> str:
    target = attack.target
    return _line(
        f"{'melee' if attack.melee else 'ranged'}, {counted(attack.dice, 'die', 'dice')} against {_summary(target)}",
        _SHIELDS[shield],
        f"harm {attack.harm:.2f}",
        target.bold and f"it is bold {target.bold}",
        target.cornered and "it cannot retreat",
        attack.reply_dice and f"it battles back with {counted(attack.reply_dice, 'die', 'dice')} if it holds",
    )


def of_unit(choice: Data) -> str:
    return _line(_summary(choice.unit), choice.harm and f"best harm {choice.harm:.2f}", _exposure(choice))


def of_rally(unit: Data, most: int) -> str:
    return f"{_summary(unit)}; regains {min(most, unit.full_figures - unit.figures)}"


def of_command(card: str, row: CommandRow, held: int, reached: int, fallback: bool) -> str:
    """`row` is the card that it would carry out."""
    if row.style == "counter":
        return f"{row.orders or 'order no unit'}, as there is no card to repeat"
    text = f"as {row.name}: " * (card != row.name) + row.text.replace(" N ", f" {held} ")
    if fallback:
        return f"{text}; but none of your units matches, so it only orders any 1"
    return text if row.style in ("rolled", "onslaught") else f"{text}; reaches {reached} of your units"


def of_tactic(card: Data) -> str:
    return f"{card.leader}, level {card.level}, {card.cost} lore; {card.when}: {card.text}"


def of_purchase(price: int, lore: int, full: bool) -> str:
    return _line(f"pay {price} of your {lore} lore to draw a tactical card", full and "you must then discard one")
