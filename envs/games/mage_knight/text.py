"""The rules and the position for a reader."""

from meeplegym.envs.games.mage_knight.state import ARMY_LETTERS
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES, PLACES
from meeplegym.envs.games.mage_knight.tables.deck import CHEST_DIAL, DECK, Card, in_gold
from meeplegym.envs.games.mage_knight.tables.figures import TOP_LEVEL, Ability, figure_rows, in_hexes, title
from meeplegym.envs.kit import Data

Table = tuple[list[str], list[list[object]]]

ABILITIES = {
    Ability.AQUATIC: "Treats all water as clear ground.",
    Ability.BATTLE_ARMOR: "+2 defense against shots.",
    Ability.BATTLE_FURY: "Neither captures nor is captured.",
    Ability.BERSERK: "As Battle Fury; it cannot shoot, and any captive of its dies.",
    Ability.COMMAND: "Is never captured. As its turn starts, a 6 adds an action, and Demoralized neighbours heal 1.",
    Ability.DEFEND: "Friends beside it use its defense if that is higher.",
    Ability.DEMORALIZED: "Can only move, and not to a hex beside an enemy.",
    Ability.DODGE: "Escapes a hit on 4 or more.",
    Ability.FLAME: "May shoot for 1 damage, with the same roll against the enemies beside the target.",
    Ability.FLIGHT: "Ignores terrain, flies straight over obstacles, breaks away on 2 or more, and joins no column.",
    Ability.FORCED_MARCH: "Its column moves at its speed.",
    Ability.HEALING: "A plain roll against a friend in front heals 2, if neither touches an enemy.",
    Ability.MAGIC_BLAST: "May shoot through anything, and without cover, for 1d6 damage.",
    Ability.MAGIC_ENHANCEMENT: "Shots by friends beside it deal 1 more.",
    Ability.MAGIC_HEALING: "A plain shot at a friend that touches no enemy heals 2.",
    Ability.MAGIC_IMMUNITY: "No Magic ability affects it.",
    Ability.NIMBLE: "Has one free change of facing in its own turn, when it is picked.",
    Ability.POLE_ARM: "An enemy that ends a move in front of it takes 1 damage.",
    Ability.QUICKNESS: "Its move costs no action, though it still tires. It joins no column.",
    Ability.RAM: "After a move, deals 1 damage to each enemy in front of it.",
    Ability.REGENERATION: "May spend an action to heal 1d6 - 2.",
    Ability.SNEAK_ATTACK: "Enemies get no free turn to face it, and its close damage from the rear is doubled.",
    Ability.STEALTH: "Cannot be shot in or through hindering terrain.",
    Ability.SWEEP: "May make one close roll against every enemy in front of it.",
    Ability.TOUGHNESS: "Takes 1 less from attacks and abilities.",
    Ability.VAMPIRISM: "Heals 1 when it deals close damage.",
    Ability.WEAPON_MASTER: "May deal 1d6 in close combat in place of its damage.",
}

_BASE_RULES = """\
Win by being the last player with a captain, or by holding every settlement. After round {rounds}, most settlements \
win, then most gold plus points of free warriors. You hold a settlement while your warrior stands in it.
Set-up: with {gold} gold, take turns to claim a settlement and buy its captain and up to three troops of its faction, \
until each player has {captains}. A warrior costs its points, and an army holds ten.
A turn: gain 2 gold per settlement, draw a Conquest card, then take up to {actions} actions, one per warrior. Hiring \
at a settlement of yours takes no action; the recruit stands beside it and waits a turn. Acting on two turns running \
costs a click, and a third is forbidden.
An action: pick a warrior; join friends of its faction to it for a formation, if you like; then step and face, attack, \
or declare a capture or an ability. A move ends when you face. Leaving an enemy's side needs 4 or more on a die. \
Entering hindering terrain or shallow water, or changing height, ends the steps, and starting in the first two halves \
speed. Deep water and blocking terrain bar the way. Enemies that you arrive beside may turn to face you.
An attack hits if 2d6 + attack reaches defense, and turns the target's dial by your damage. A 2 misses and costs you a \
click; a 12 hits for one more. Close attacks reach the three hexes in front, with +1 from directly behind. Shots go \
forwards along a clear line, never from a warrior that touches an enemy, or at one that touches the shooter's \
friend. Hindering terrain gives +1 defense \
against shots, and height +1 against those below. A town, fort or castle gives +0, +1 or +2, and 1 more against shots; \
a warrior that shelters there can neither shoot nor be shot. Each follower adds 1 to a close roll or 2 to a shot.
A capture is a close attack at +2 defense. The captor can only move, and cannot be shot. A captive is freed by its \
captor's death, or on a 6 as its own turn starts, unless held in a fort or castle."""
_HERO_RULES = "Captains are heroes, who start at level 1 and are never for hire. Level Up raises them, to at most 5."
_CHEST_RULES = """\
The first warrior to arrive in one of the three hexes in front of a chest takes it, unless it is a trap. Its bonuses \
last while it is held. On your turn, for no action, cash it in at a town or give it to a friend alongside. A kill in \
close combat takes the victim's chests; any other death drops them."""
_PROMPTS = {
    "claim": "Claim a starting settlement.",
    "captain": "Choose a captain.",
    "hire": "Choose a troop to hire.",
    "place": "Place the recruit beside the settlement.",
    "card": "Use the card, or decline.",
    "command": "Pick a warrior, hire, or end the turn.",
    "order": "Give {warrior} an order.",
    "target": "Choose a target for {warrior}.",
    "move": "{warrior} may step {steps} more, and then faces.",
    "spin": "{warrior} may turn to face the newcomer.",
    "give": "Choose who gets {warrior}'s chest.",
    "chest_row": "Choose the new chest's row.",
    "chest_column": "Choose the new chest's hex.",
    "chest_facing": "Choose the new chest's facing.",
}
_TERRAIN_MARKS = {"hindering": "%%", "elevated": "^^", "shallow_water": "~", "deep_water": "~~~", "blocking": "###"}


def _bonuses(speed: int, attack: int, defense: int) -> str:
    named = (("speed", speed), ("attack", attack), ("defense", defense))
    return ", ".join(f"+{amount} {name}" for name, amount in named if amount) or "no bonus"


def figure_table() -> Table:
    header = ["Figure", "Faction", "Points", "Range in hexes", "Speed in inches/attack/defense/damage", "Abilities"]
    rows: list[list[object]] = []
    for row in figure_rows().values():
        levels = range(1, TOP_LEVEL + 1) if row.faction == "Heroes" else [0]
        points = ", ".join(str(row.points_at(level)) for level in levels)
        reach = f"{in_hexes(row.range)}{', two targets' * (row.targets > 1)}{', wide arc' * (row.arc > 90)}"
        rows.append([row.name, row.faction, points, reach, row.clicks, row.abilities])
    return header, rows


def ability_table() -> Table:
    return ["Ability", "Effect"], [[title(ability.name), effect] for ability, effect in ABILITIES.items()]


def chest_table() -> Table:
    rows: list[list[object]] = [["a trap", "", ""]]
    rows += [
        [one.value, in_gold(one.value), _bonuses(in_hexes(one.speed), one.attack, one.defense)]
        for one in CHEST_DIAL[1:]
    ]
    return ["Contents", "Gold", "Bonus"], rows


def rules_text(tables: Tables) -> str:
    figures = {"rounds": tables.rounds, "gold": tables.gold, "captains": tables.captains, "actions": tables.actions}
    lines = [
        _BASE_RULES.format(**figures),
        *[_HERO_RULES] * tables.hero_captains,
        *[_CHEST_RULES] * (tables.chests > 0),
    ]
    lines += ["Cards:", *(f"  {title(c.name)} x{tables.deck[c]}: {DECK[c].effect}" for c in DECK if tables.deck[c])]
    lines += ["Abilities:", *(f"  {name}: {effect}" for name, effect in ability_table()[1])]
    header, rows = figure_table()
    lines += [f"Figures ({'; '.join(header)}). A hex is 3 inches, and a hero of level 1 starts on click 5:"]
    return "\n".join([*lines, *(f"  {'; '.join(map(str, row))}" for row in rows)])


def prompt(data: Data) -> str:
    if data.phase == "over":
        seats = " and ".join(map(str, data.winners))
        return f"Seat {seats} wins." if len(data.winners) == 1 else f"Seats {seats} draw."
    return _PROMPTS.get(data.phase, "Chance moves next.").format(**data.pending)


def card_line(data: Data) -> str:
    return f"{title(data.card)}: {DECK[Card[data.card.upper()]].effect}" if data.card else ""


def _map(data: Data) -> list[str]:
    """Each row starts with its first hex's name; the letters then run on to the east."""
    marks = {name: _TERRAIN_MARKS[kind] for name, kind in data.terrain.items()}
    marks |= {chest.hex: f"${chest.number}" for chest in data.chests}
    marks |= {settlement.hex: f"[{settlement.kind[0].upper()}]" for settlement in data.settlements}
    marks |= {warrior.hex: warrior.id for warrior in data.warriors if not warrior.captor}
    names = {place: HEX_NAMES[number] for number, place in PLACES.items()}
    lines = []
    for r in range(-data.radius, data.radius + 1):
        row = [
            names[place]
            for place in sorted(names)
            if place.r == r and max(abs(place.q), abs(place.q + r)) <= data.radius
        ]
        lines.append(f"{row[0]:>4} {'  ' * abs(r)}{''.join(marks.get(name, '.').center(4) for name in row)}".rstrip())
    return [
        *lines,
        f"Terrain: {', '.join(f'{mark} {kind}' for kind, mark in _TERRAIN_MARKS.items()).replace('_', ' ')}.",
    ]


def warrior_line(warrior: Data, terrain: str | None = None) -> str:
    rank = f"level {warrior.level} captain" if warrior.level else "captain" * warrior.captain
    where = f"held by {warrior.captor}" if warrior.captor else f"at {warrior.hex} facing {warrior.facing}"
    dial = "life {life}, speed {speed}, attack {attack}, defense {defense}, damage {damage}, range {range}"
    notes = [rank, where, terrain and f"on {title(terrain).lower()} terrain", dial.format(**warrior)]
    notes += [*map(title, warrior.abilities), "protected" * warrior.protected]
    notes.append("cannot act" if not warrior.ready else "would be pushed" * warrior.fatigue)
    return f"{warrior.id} {warrior.name}: {', '.join(filter(None, notes))}"


def chest_line(chest: Data) -> str:
    where = f"held by {chest.holder}" if chest.holder else f"at {chest.hex} facing {chest.facing}"
    inside = chest.contents
    contents = f"{inside.gold} gold, {_bonuses(inside.speed, inside.attack, inside.defense)}" if inside else "closed"
    return f"Chest {chest.number}, {where}: {contents}{' (declined)' * chest.declined}"


def position_text(data: Data) -> str:
    stage = f"Round {data.round} of {data.rounds}" if data.round else "Set-up"
    lines = [f"You are seat {data.seat}, army {ARMY_LETTERS[data.seat]}. {stage}, seat {data.turn}'s turn."]
    lines += filter(
        None, [f"Actions left: {data.actions}. {card_line(data)}" * (data.round > 0), "It is night." * data.night]
    )
    lines += _map(data)
    for one in data.settlements:
        owner = "unheld" if one.holder is None else f"seat {one.holder}'s"
        lines.append(f"{one.kind.capitalize()} at {one.hex}: {one.faction}, {owner}{', with a token' * one.token}")
    lines += map(chest_line, data.chests)
    for player in data.players:
        standing = "out" if player.out else f"{player.gold} gold, settlements: {player.settlements}"
        lines.append(f"Seat {player.seat}: {standing}")
        own = [warrior for warrior in data.warriors if warrior.seat == player.seat]
        lines += [f"  {warrior_line(warrior, data.terrain.get(warrior.hex))}" for warrior in own]
    if data.pending.followers:
        lines.append(f"Following {data.pending.warrior}: {', '.join(data.pending.followers)}")
    return "\n".join([*lines, prompt(data)])
