"""A fight and its rules as text."""

from meeplegym.envs.games.homm3.combat.state import COLUMNS, ROWS
from meeplegym.envs.games.homm3.heroes.text import hero_lines
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Data

SIDE_NAMES = ("attacker", "defender")


def label(slot: int) -> str:
    return f"{'AD'[slot // SIDE_SIZE]}{slot % SIDE_SIZE + 1}"


def _unit_line(unit: Data) -> str:
    place = unit.space or unit.standing
    figures = f"attack {unit.attack}, defense {unit.defense}, HP {unit.hp}/{unit.max_hp}"
    figures += f" (+{unit.spare_hp})" * bool(unit.spare_hp) + f", initiative {unit.initiative}"
    marks = [
        mark.replace("_", " ")
        for mark in ("activated", "retaliated", "defending", "paralysed", "power_spent")
        if unit[mark]
    ] + unit.enchantments
    marks += [f"{unit.stack} Stack token"] * bool(unit.stack) + ["boosted"] * bool(unit.boost_rounds)
    notes = "".join(f"; {note}" for note in unit.abilities) + f" [{', '.join(marks)}]" * bool(marks)
    return f"  {unit.label} {unit.name} ({unit.type}, {place}): {figures}{notes}"


def _board_text(fight: Data) -> str:
    cells = dict.fromkeys(fight.gaps, "~~") | {unit.space: unit.label for unit in fight.allies + fight.enemies}
    lines = [f"You are the {SIDE_NAMES[fight.side]}, on the {fight.board} board.", "     c0 c1 c2 c3"]
    for row in reversed(range(ROWS)):
        lines.append(f"  r{row} " + " ".join(cells.get(f"r{row}c{column}", " .") for column in range(COLUMNS)))
    lines += ["Your units:", *map(_unit_line, fight.allies), "Enemy units:", *map(_unit_line, fight.enemies)]
    if fight.quiet_rounds:
        lines.append(f"Rounds in a row without damage: {fight.quiet_rounds}.")
    return "\n".join([*lines, fight.prompt]).rstrip()


def rules_text(board: str, stall_rounds: int) -> str:
    gap = (
        "The spaces r2c1 and r2c2 are missing: walkers go round them, and flyers cross them but cannot stop there. "
        if board == "naval"
        else ""
    )
    return f"""The board has rows r0 to r4 and columns c0 to c3. Movement and adjacency are orthogonal. {gap}\
Units A1-A5 are the attacker's and D1-D5 the defender's. A side wins by removing every enemy unit. After \
{stall_rounds} rounds in a row without damage, the attacker loses.

In each round every unit activates once, highest initiative first. In a tie the sides take turns, attacker first.
- A ground unit moves up to 3 steps through empty spaces, and a flying one up to 3 steps over anything. It may then \
attack an adjacent enemy. So first choose "move", and then "attack".
- A ranged unit shoots any enemy and may then take 1 step, or steps without shooting. With an enemy next to it, it \
can only shoot an adjacent one. Against an adjacent target, or from one back line into the other, it keeps the lower \
of two dice.
- "defend" replaces the attack: until the unit next activates, each strike on it has a 1 in 3 chance of meeting +1 \
defense. It cannot defend twice running.

Damage is attack + a die (-1, 0 or +1) - defense, and adds up. A surviving adjacent target retaliates, once a round. \
At 0 HP a Pack turns into its Few, a Stacked unit loses its token (+1 attack, defense or HP, or +2 initiative), and \
any other unit perishes. Excess damage carries over; "(+n)" after a unit's HP is that next life. A paralysed unit \
loses its next activation, unless it is attacked first."""


def fight_text(fight: Data) -> str:
    heroes = (("Your hero", fight.hero), ("Enemy hero", fight.enemy_hero))
    return "\n".join([*(f"{who}: " + "\n".join(hero_lines(hero)) for who, hero in heroes if hero), _board_text(fight)])
