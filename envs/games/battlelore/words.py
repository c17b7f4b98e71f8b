"""The battle in words: its rules, its state and its events."""

from collections.abc import Sequence

from meeplegym.envs.games.battlelore.board import COLUMNS, HEX_NAMES, ROWS, SIDE_NAMES, Section, row_length
from meeplegym.envs.games.battlelore.cards import tactics
from meeplegym.envs.games.battlelore.figures import commands, terrain_table, terrains, unit_table
from meeplegym.envs.games.battlelore.parameters import LoreBattleRules
from meeplegym.envs.games.battlelore.position import UNIT_NAMES, names
from meeplegym.envs.games.battlelore.state import Blow, Branch, Deck, Declared, Event, Phase, Statistic
from meeplegym.envs.games.battlelore.views import MOVE_VERBS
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
_BLOWS = {
    Blow.ATTACK: "{0} attacks {1}.",
    Blow.BATTLE_BACK: "{0} battles back at {1}.",
    Blow.FIRST_STRIKE: "{0} strikes first at {1}.",
    Blow.BARRAGE: "A barrage falls on {1}.",
}


def card_title(name: str) -> str:
    """A card's id as it is printed on the card."""
    return name.replace("_", " ").capitalize()


def rules_text(rules: LoreBattleRules) -> str:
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


def _unit_event(event: Event, a: int, b: int, c: int, d: int) -> Data:
    unit = UNIT_NAMES[a]
    match event:
        case Event.ORDER:
            return Data(unit=unit, text=f"{unit} is ordered.")
        case Event.MOVE:
            how, start, end = MOVE_VERBS[Phase(d)], HEX_NAMES[b], HEX_NAMES[c]
            return Data(unit=unit, how=how, start=start, end=end, text=f"{unit} {how}s from {start} to {end}.")
        case Event.STRIKE:
            blow, target = Blow(c), UNIT_NAMES[b]
            attacker = None if blow == Blow.BARRAGE else unit
            return Data(unit=attacker, target=target, blow=blow.name.lower(), text=_BLOWS[blow].format(unit, target))
        case Event.LOSS:
            text = f"{unit} loses {b} and has {c} left." if c else f"{unit} is destroyed."
            return Data(unit=unit, lost=b, figures=c, text=text)
        case Event.RALLY:
            return Data(unit=unit, regained=b, text=f"{unit} rallies, and regains {b}.")
    section = Declared(b).name.lower()
    return Data(unit=unit, section=section, text=f"{unit} counts for the {section}.")


def _side_event(event: Event, b: int, c: int, d: int, e: int) -> Data:
    """Its `text` lacks the subject."""
    match event:
        case Event.TURN:
            return Data(turn=b, text=f"begins turn {b}")
        case Event.COMMAND:
            card, orders = names("command")[b], names("command")[c]
            text = f"plays {card_title(card)}" + f", as {card_title(orders)}" * (b != c)
            return Data(card=card, carried_out=orders, text=text)
        case Event.TACTIC:
            card = names("tactic")[b]
            return Data(card=card, cost=c, text=f"pays {c} lore for {card_title(card)}")
        case Event.LORE:
            source = Statistic(c).name.lower().removeprefix("lore_from_")
            return Data(amount=b, source=source, text=f"gains {b} lore from {source}")
        case Event.BUY:
            return Data(cost=b, text=f"pays {b} lore to draw a tactical card")
        case Event.DRAW | Event.DISCARD:
            deck = Deck(b).name.lower()
            card = names(deck)[c]
            return Data(deck=deck, card=card, text=f"{event.name.lower()}s {card_title(card)}")
        case Event.REMOVE:
            card = names("tactic")[b]
            return Data(card=card, text=f"removes {card_title(card)} from the pile")
    section, branch = Section(b).name.lower(), Branch(c).name.lower()
    text = f"has {branch} superiority in its {section} section, {d} against {e}"
    return Data(section=section, branch=branch, own=d, enemy=e, text=text)


def describe_event(kind: int, values: Sequence[int]) -> Data:
    event, (a, b, c, d, e) = Event(kind), values
    if event in (Event.ORDER, Event.MOVE, Event.STRIKE, Event.LOSS, Event.RALLY, Event.DECLARE):
        details = _unit_event(event, a, b, c, d)
    elif event == Event.ROLL:
        details = Data(dice=a, hits=b, flags=c, lore=d, text=f"Dice {a}: hits {b}, flags {c}, lore {d}.")
    elif event == Event.COMMAND_DICE:
        text = f"The dice order light {a}, medium {b}, heavy {c}, any {d}."
        details = Data(light=a, medium=b, heavy=c, any=d, text=text)
    elif event == Event.RESHUFFLE:
        deck = Deck(a).name.lower()
        details = Data(deck=deck, text=f"The {deck} discards are shuffled back in.")
    else:
        details = _side_event(event, b, c, d, e)
        details.update(side=SIDE_NAMES[a], text=f"The {SIDE_NAMES[a]} {details.text}.")
    return Data(kind=event.name.lower(), **details)
