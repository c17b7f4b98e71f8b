"""The state of a battle in words."""

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, COLUMNS, HEX_NAMES, ROWS
from meeplegym.envs.games.battlelore.tables.board import row_length
from meeplegym.envs.games.battlelore.tables.cards import lasting_effects
from meeplegym.envs.games.battlelore.tables.content import TERRAIN
from meeplegym.envs.games.battlelore.tables.figures import OBJECTIVE_SYMBOL, OPEN
from meeplegym.envs.games.battlelore.tables.names import card_title
from meeplegym.envs.games.battlelore.text.details import of_tactic
from meeplegym.envs.kit import Data, Pack

_PROMPTS = {
    "remove": "remove a tactical card from the pile",
    "command": "play a command card",
    "order": "order a unit",
    "pick_mover": "select the next unit to move",
    "move": "move {unit.name}",
    "pick_fighter": "select the next unit to fight",
    "attack": "attack with {unit.name}",
    "gain_ground": "gain ground with {unit.name} into {strike.hex}, or stay",
    "pursue": "pursue with {unit.name}, or stay",
    "pick_friend": "choose a unit for {card}",
    "pick_enemy": "choose an enemy for {card}",
    "buy": "buy a tactical card for {draw_price} lore, or not",
    "discard": "discard a tactical card",
    "keep": "keep one scouted card",
    "retreat": "retreat {strike.target.name}: flags left {strike.flags}, of which it may ignore {strike.may_ignore}",
    "declare": "say for which section {unit.name} counts",
    "answer_command": "react to {card}, or pass",
    "answer_tactic": "react to {card}, or pass",
    "answer_attack": "react to {strike.attacker.name} attacking {strike.target.name}, or pass",
    "answer_roll": "react to the roll on {strike.target.name}, or pass",
}


def prompt(data: Data) -> str:
    if data.to_move is None:
        return "The battle is over." if data.phase == "over" else "Dice or cards decide what happens next."
    card = card_title(data.tactic.name if data.tactic else data.latest_command or "")
    return f"The {data.to_move} is to {_PROMPTS[data.phase].format(**data, card=card)}."


def _map(data: Data, pack: Pack) -> list[str]:
    units = {unit.hex: unit.name for unit in (*data.own.units, *data.enemy.units)}
    lines = ["    " + "".join(f"{letter:<6}" for letter in "abcdefghijklm").rstrip()]
    for row in reversed(range(ROWS)):
        cells = []
        for name in HEX_NAMES[row * COLUMNS : row * COLUMNS + row_length(row)]:
            covered = name in units and name not in data.terrain
            ground = "" if covered else pack[TERRAIN][data.terrain.get(name, OPEN)].symbol
            cells.append(f"{units.get(name, '') + ground + OBJECTIVE_SYMBOL * (name in data.objectives):<6}")
        lines.append(f"{row + 1}   {'   ' * (row % 2)}{''.join(cells).rstrip()}")
    key = [f"{row.symbol} {name}" for name, row in pack[TERRAIN].items() if name in (OPEN, *data.terrain.values())]
    return [*lines, ", ".join([*key, *[f"{OBJECTIVE_SYMBOL} objective"] * bool(data.objectives)])]


def _unit_line(unit: Data, card_lasts: bool) -> str:
    notes = {
        f"on {unit.terrain}": unit.terrain != OPEN,
        f"bold {unit.bold}": unit.bold,
        "cannot retreat": unit.cornered,
        unit.duty.replace("_", " "): unit.duty != "idle",
        "ordered by a tactical card": unit.detached,
        "has moved": unit.moved,
        f"{unit.attacks_left} attacks left": unit.attacks_left > 1,
        "cannot fight": not unit.may_fight and not unit.setting_up,
        f"setting up for {unit.setting_up} more of its turns": unit.setting_up,
        "under the card": unit.inspired and card_lasts,
        f"counts for the {unit.declared}": unit.declared,
    }
    summary = f"  {unit.name} {unit.kind} at {unit.hex} ({' and '.join(unit.sections)})"
    return ", ".join([summary, f"{unit.figures}/{unit.full_figures} figures", *filter(notes.get, notes)])


def _side_lines(side: Data, whose: str) -> list[str]:
    council = ", ".join(f"{leader} {level}" for leader, level in side.council.items())
    cards = f"{side.command_count} command cards, {side.tactic_count} tactical (limit {side.hand_limit})"
    lines = [f"{whose}, the {side.side}: banners {side.banners}, lore {side.lore}, {cards}; levels: {council}"]
    effects = lasting_effects(side.in_force)
    if side.played:
        lasting = f". In force, in that side's words: {effects}" * bool(effects)
        lines.append(f"  Has played a tactical card in this turn{lasting}")
    return [*lines, *(_unit_line(unit, bool(effects)) for unit in side.units)]


def _strike_line(strike: Data, phase: str) -> str:
    kind = ("melee" if strike.melee else "ranged") + ", already answered by a first strike" * strike.answered
    line = f"Under way: {strike.blow.replace('_', ' ')} ({kind}) on the unit at {strike.hex}"
    if phase == "answer_roll":
        return f"{line}; hits {strike.hits}, flags {strike.flags}, lore faces {strike.lore}"
    return line if strike.dice is None else f"{line}; dice to roll {strike.dice}"


def _turn_lines(data: Data) -> list[str]:
    lines = [f"Latest command carried out: {data.latest_command}"] if data.latest_command else []
    if data.allowed_orders:
        allowed = (f"{'all' if count == ARMY_SIZE else count} {group}" for group, count in data.allowed_orders.items())
        lines.append(f"Its orders, given or not, by the {data.active}'s own left and right: {', '.join(allowed)}")
    if data.pursued and data.phase == "pursue":
        lines.append("This is the attacking unit's one pursuit of the turn.")
    elif data.pursued:
        lines.append("The attacking unit cannot earn another pursuit in this turn.")
    if data.tactic:
        on = f" on {data.unit.name}" if data.unit else ""
        lines.append(f"Being played{on}: {data.tactic.name} ({data.tactic.when}: {data.tactic.text})")
    return [*lines, _strike_line(data.strike, data.phase)] if data.strike else lines


def battle_text(data: Data, pack: Pack) -> str:
    heading = f"Turn {data.turn} of {data.turn_limit}, the {data.active}'s. {data.banners_to_win} banners win."
    lines = [heading, *_map(data, pack), "Sections are named from your side of the table."]
    lines += [*_side_lines(data.own, "You"), *_side_lines(data.enemy, "The enemy")]
    lines += ["Your command cards:", *(f"  {card.name}: {card.text}" for card in data.commands)]
    lines += ["Your tactical cards:" if data.tactics else "You hold no tactical card."]
    lines += [f"  {card.name}: {of_tactic(card)}" for card in data.tactics]
    for key in ("scouted", "command_discards", "tactic_discards", "removed"):
        if data[key]:
            lines.append(f"{key.replace('_', ' ').capitalize()}: {', '.join(data[key])}")
    return "\n".join([*lines, *_turn_lines(data), prompt(data)])
