"""The battle in words: its rules, its state and its events."""

from meeplegym.envs.games.battlelore.manual import terrain_table, unit_table
from meeplegym.envs.games.battlelore.parameters import Parameters
from meeplegym.envs.games.battlelore.state import COLUMNS, HEX_NAMES, ROWS
from meeplegym.envs.games.battlelore.tables.board import row_length
from meeplegym.envs.games.battlelore.tables.cards import tactics
from meeplegym.envs.games.battlelore.tables.figures import commands, terrains
from meeplegym.envs.games.battlelore.tables.names import card_title
from meeplegym.envs.kit import Data

_RULES = """\
Two armies fight on a field of hexes, named from a1 to m9. The south (seat 0, units S1, S2...) has row 1 as its \
baseline and column a on its left; the north (seat 1, N1, N2...) sits opposite. Even rows lie half a hex towards m, \
so c2 touches c1, d1, b2, d2, c3 and d3. In odd rows a-d, e-i and j-m are the three sections; in even rows d and i \
each lie in two. A destroyed enemy unit is a banner, and so is an objective while you stand on it. The first to \
{banners} banners wins at once. After {turn_limit} turns each, the most banners win.

A turn: play a command card (N is the number that you hold; one that is not by section and matches none of your units \
orders any one). Order units, move them one by one, then fight with them one by one. You may then buy a tactical card \
for {draw_price} lore, and must discard down to {hand_limit_base} + your highest level. Draw a command card. Last, \
gain {superiority_lore} lore for each section and branch in which you have at least one unit and {superiority_ratio:g} \
times as many as the enemy; a unit on a shared hex counts where its owner says, the waiting side first.

Units pass through no others. A unit next to an enemy can attack only an adjacent one (a melee); else it needs range \
and a line of sight, which units, the board's edge and some terrain cut. A hill shelters only from below, and does \
not block sight within itself. A die shows a helmet of each weight, a shield, a flag or lore. A helmet of the target's \
weight removes a figure. A shield hits for swords (cavalry cancels one from a short sword) and for crossbows at range, \
misses for bows, and is a flag for guns that have not moved and are not battling back. Bows and crossbows roll one die \
fewer after moving. A heavy gun that moves cannot fire in its next turn either. Each flag drives the target a hex \
towards its baseline, or costs a figure if it cannot go. Each lore face pays its roller {lore_per_face} lore.

A unit may ignore one flag for having two adjacent friends, and one for bold terrain; it is then bold, and battles \
back if it holds its hex in a melee. Any attacker but a gun may advance into a hex that its melee has emptied. \
Cavalry may then move one more hex and attack once more.

Each side starts with {starting_lore} lore, and as many tactical cards as its commander's level. You may pay for and \
play one in your turn and one, a reaction, in the enemy's. A card acts at its leader's level until the turn's fighting \
ends; without that general it costs {surcharge} more and acts at level 1. You are asked for a reaction whenever you \
might hold one, so being asked tells the enemy nothing."""
_REMOVAL = "Before the deal, each side removes from the pile 5 cards of each general that its opponent lacks."

_PROMPTS = {
    "remove": "remove a tactical card from the pile",
    "command": "play a command card",
    "order": "order a unit",
    "pick_mover": "select the next unit to move",
    "move": "move {unit}",
    "pick_fighter": "select the next unit to fight",
    "attack": "attack with {unit}",
    "gain_ground": "gain ground with {unit}, or stay",
    "pursue": "pursue with {unit}, or stay",
    "pick_friend": "choose a unit for {card}",
    "pick_enemy": "choose an enemy for {card}",
    "buy": "buy a tactical card for {draw_price} lore, or not",
    "discard": "discard a tactical card",
    "keep": "keep one scouted card",
    "retreat": "retreat {strike.target}: flags left {strike.flags}, of which it may ignore {strike.may_ignore}",
    "declare": "say for which section {unit} counts",
    "answer_command": "react to {card}, or pass",
    "answer_tactic": "react to {card} ({tactic.text}), or pass",
    "answer_attack": "react to {strike.attacker} attacking {strike.target} with {strike.dice} dice, or pass",
    "answer_roll": "react to the roll on {strike.target} (hits {strike.hits}, flags {strike.flags}), or pass",
}


def rules_text(rules: Parameters) -> str:
    scenario = rules.battlefield
    parts = [f"{scenario.name}. {scenario.description}", _RULES.format(**dict(rules), banners=scenario.banners)]
    parts += [_REMOVAL] if rules.card_removal else []
    for header, rows in (unit_table(), terrain_table()):
        parts.append("\n".join(" | ".join(map(str, row)) for row in (header, *rows)))
    parts.append("\n".join(["Command cards:", *(f"{name}: {card.text}" for name, card in commands().items())]))
    cards = (
        f"{name} ({card.leader}, {card.cost} lore; {card.when}): {card.text()}" for name, card in tactics().items()
    )
    return "\n\n".join([*parts, "\n".join(["Tactical cards, with amounts at levels 1/2/3:", *cards])])


def prompt(data: Data) -> str:
    if data.to_move is None:
        return "The battle is over." if data.phase == "over" else "Dice or cards decide what happens next."
    card = card_title(data.tactic.name if data.tactic else data.latest_command or "")
    return f"The {data.to_move} is to {_PROMPTS[data.phase].format(**data, card=card)}."


def _map(data: Data) -> list[str]:
    units = {unit.hex: unit.name for unit in (*data.own.units, *data.enemy.units)}
    lines = ["    " + "".join(f"{letter:<6}" for letter in "abcdefghijklm").rstrip()]
    for row in reversed(range(ROWS)):
        cells = []
        for name in HEX_NAMES[row * COLUMNS : row * COLUMNS + row_length(row)]:
            ground = terrains()[data.terrain.get(name, "open")].symbol + "!" * (name in data.objectives)
            cells.append(f"{units[name] + ground.lstrip('.') if name in units else ground:<6}")
        lines.append(f"{row + 1}   {'   ' * (row % 2)}{''.join(cells).rstrip()}")
    key = [f"{row.symbol} {name}" for name, row in terrains().items() if name in data.terrain.values()]
    return [*lines, ", ".join([*key, *["! objective"] * bool(data.objectives)])]


def _unit_line(unit: Data) -> str:
    notes = [unit.duty.replace("_", " ")] * (unit.duty != "idle") + ["bold"] * (unit.bold > 0)
    notes += ["cannot fight"] * (not unit.may_fight) + ["under the card"] * unit.inspired
    notes += [f"counts for the {unit.declared}"] * (unit.declared is not None)
    place = f"{unit.hex} ({' and '.join(unit.sections)})"
    return ", ".join([f"  {unit.name} {unit.kind} at {place}", f"{unit.figures}/{unit.full_figures} figures", *notes])


def _side_lines(side: Data, whose: str) -> list[str]:
    council = ", ".join(f"{leader} {level}" for leader, level in side.council.items())
    cards = f"{side.command_count} command cards, {side.tactic_count} tactical (limit {side.hand_limit})"
    lines = [f"{whose}, the {side.side}: banners {side.banners}, lore {side.lore}, {cards}; {council}"]
    if side.played:
        effects = ", ".join(f"{effect} {amount}" for effect, amount in side.in_force.items())
        lines.append(f"  Has played a tactical card in this turn{': ' * bool(effects)}{effects}")
    return [*lines, *map(_unit_line, side.units)]


def battle_text(data: Data) -> str:
    heading = f"Turn {data.turn} of {data.turn_limit}, the {data.active}'s. {data.banners_to_win} banners win."
    lines = [heading, *_map(data), "Sections are named from your side of the table."]
    lines += [*_side_lines(data.own, "You"), *_side_lines(data.enemy, "The enemy")]
    lines += ["Your command cards:", *(f"  {card.name}: {card.text}" for card in data.commands)]
    lines += ["Your tactical cards:" if data.tactics else "You hold no tactical card."]
    lines += [f"  {card.name} ({card.cost} lore; {card.when}): {card.text}" for card in data.tactics]
    for key in ("scouted", "command_discards", "tactic_discards", "removed"):
        if data[key]:
            lines.append(f"{key.replace('_', ' ').capitalize()}: {', '.join(data[key])}")
    if data.latest_command:
        lines.append(f"Latest command carried out: {data.latest_command}")
    return "\n".join([*lines, prompt(data)])
