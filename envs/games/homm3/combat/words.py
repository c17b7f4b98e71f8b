"""A fight as data and as text."""

from collections.abc import Callable, Sequence

from meeplegym.envs.games.homm3.cards import NO_CARD, card_rows
from meeplegym.envs.games.homm3.combat import decisions, deployment, units
from meeplegym.envs.games.homm3.combat.actions import ACTIONS, seen_by
from meeplegym.envs.games.homm3.combat.board import (
    COLUMNS,
    ROWS,
    SPACE_NAMES,
    SPACES,
    Board,
    around,
    existing,
    holds,
    only,
)
from meeplegym.envs.games.homm3.combat.observation import active_unit
from meeplegym.envs.games.homm3.combat.state import (
    NOBODY,
    SIDE_SIZE,
    UNITS,
    Blow,
    Combat,
    CombatTables,
    Event,
    Phase,
    Stack,
    Standing,
)
from meeplegym.envs.kit import Action, Data

SIDE_NAMES = ("attacker", "defender")
_PROMPTS = {
    Phase.DEPLOY: "Place {unit}, or pass to leave it out.",
    Phase.ACTIVATE: "Choose which unit acts first.",
    Phase.HEAL: "Choose the ally that {unit} heals.",
    Phase.ACT: "{unit} is active.",
    Phase.MOVED: "{unit} has moved.",
    Phase.OFFER: "Choose the target of {unit}.",
    Phase.REROLL: "{unit} rolled {die:+}: reroll, or pass to keep it.",
    Phase.RESCUE: "{target} would take {damage} damage: rescue it, or pass.",
    Phase.PUSH: "Choose where {target} is pushed.",
    Phase.SPLASH: "Choose the second target of {unit}.",
    Phase.STEP: "{unit} may take a step.",
    Phase.RETURN: "{unit} may go back.",
}
_EVENTS = {
    Event.DEPLOY: "{unit} is placed on {space}.",
    Event.STACK: "{unit} takes the {token} Stack token.",
    Event.ROUND: "A round begins.",
    Event.MOVE: "{unit} moves from {space} to {to}.",
    Event.DEFEND: "{unit} defends.",
    Event.PASS: "{unit} does nothing.",
    Event.CANCEL: "{unit} cancels the attack.",
    Event.LIGHTNING: "Lightning deals {unit} {amount} damage.",
    Event.FLIP: "{unit} drops to its Few side.",
    Event.UNSTACK: "{unit} loses its Stack token.",
    Event.REBIRTH: "{unit} rises again with 1 HP.",
    Event.DEATH: "{unit} perishes.",
    Event.PARALYSE: "{unit} is paralysed.",
    Event.SKIP: "{unit} loses its activation to paralysis.",
    Event.CORRODE: "{unit} loses 1 Defense for the rest of the fight.",
    Event.HEAL: "{unit} heals {amount}.",
    Event.HURT: "{unit} takes {amount} damage.",
    Event.RESIST: "{unit} is unaffected.",
    Event.BOOST: "{unit} gains +{amount} Attack for two rounds.",
}
_VERBS = ("attacks", "shoots again at", "also hits", "retaliates against", "strikes again at")


def label(slot: int) -> str:
    return f"{'AD'[slot // SIDE_SIZE]}{slot % SIDE_SIZE + 1}"


def _title(who: int) -> str:
    return f"{label(who % UNITS)} {card_rows()[who // UNITS].title}"


def unit_data(combat: Combat, tables: CombatTables, slot: int) -> Data:
    unit = combat.units[slot]
    row, placed = card_rows()[unit.card], units.fighting(unit)
    return Data(
        label=label(slot),
        name=row.title,
        card=row.id,
        side=units.side_of(slot),
        type=row.type,
        tier=row.tier,
        standing=Standing(unit.standing).name.lower(),
        space=SPACE_NAMES[unit.space] if placed else None,
        row=unit.space // COLUMNS if placed else None,
        column=unit.space % COLUMNS if placed else None,
        attack=units.attack_of(tables, unit),
        defense=units.defense_of(tables, unit),
        hp=units.hp_left(tables, unit),
        max_hp=units.max_hp(tables, unit),
        spare_hp=units.spare_hp(tables, unit),
        initiative=units.initiative_of(tables, unit),
        stack=None if unit.stack == Stack.NONE else Stack(unit.stack).name.lower(),
        abilities=[printed.text for printed in row.printed],
        activated=unit.activated,
        retaliated=unit.retaliated,
        defending=unit.defending,
        paralysed=unit.paralysed,
        power_spent=unit.power_spent,
        boost_rounds=unit.boost_rounds,
        enchantments=[name.replace("_", " ") for name in ("fire_shield", "silenced", "warded") if getattr(unit, name)],
    )


def _prompt(combat: Combat) -> str:
    if combat.phase == Phase.OVER:
        return f"The {SIDE_NAMES[combat.winner]} has won."
    strike, titles = combat.strike, {}
    for name, slot in (("unit", active_unit(combat)), ("target", strike.target)):
        known = slot != NOBODY and combat.units[slot].card != NO_CARD
        titles[name] = _title(units.who(combat, slot)) if known else ""
    return _PROMPTS.get(Phase(combat.phase), "").format(**titles, die=strike.die, damage=strike.damage)


def fight_data(combat: Combat, tables: CombatTables, side: int) -> Data:
    present = {slot: unit_data(combat, tables, slot) for slot in range(UNITS) if combat.units[slot].card != NO_CARD}
    striking = Phase.ROLL <= combat.phase <= Phase.SPLASH
    strike = combat.strike
    return Data(
        side=side,
        board=Board(combat.board).name.lower(),
        gaps=[SPACE_NAMES[space] for space in range(SPACES) if not holds(existing(combat.board), space)],
        decision=Phase(combat.phase).name.lower(),
        prompt=_prompt(combat),
        active=present.get(active_unit(combat)),
        allies=[unit for unit in present.values() if unit.side == side],
        enemies=[unit for unit in present.values() if unit.side != side],
        strike=Data(target=label(strike.target), die=strike.die, damage=strike.damage) if striking else None,
        quiet_rounds=combat.quiet_rounds,
    )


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


def fight_text(fight: Data) -> str:
    cells = dict.fromkeys(fight.gaps, "~~") | {unit.space: unit.label for unit in fight.allies + fight.enemies}
    lines = [f"You are the {SIDE_NAMES[fight.side]}, on the {fight.board} board.", "     c0 c1 c2 c3"]
    for row in reversed(range(ROWS)):
        lines.append(f"  r{row} " + " ".join(cells.get(f"r{row}c{column}", " .") for column in range(COLUMNS)))
    lines += ["Your units:", *map(_unit_line, fight.allies), "Enemy units:", *map(_unit_line, fight.enemies)]
    if fight.quiet_rounds:
        lines.append(f"Rounds in a row without damage: {fight.quiet_rounds}.")
    return "\n".join([*lines, fight.prompt]).rstrip()


def describe_action(combat: Combat, tables: CombatTables, action: int) -> Action:
    kind, index = ACTIONS.split(action)
    side, about = decisions.player(combat, tables), ACTIONS[kind].about
    if about is None:
        return Action(action, kind, kind)
    if about != "board":
        slot = decisions.chosen_unit(side, action)
        return Action(action, kind, f"{kind} {label(slot)}", target=unit_data(combat, tables, slot))
    space = seen_by(side, index)
    mover = deployment.next_to_deploy(combat) if kind == "deploy" else combat.turn.unit
    mover = combat.strike.target if combat.phase == Phase.PUSH else mover
    near = units.units_in(combat, around(only(space)))
    return Action(
        action,
        kind,
        f"{kind} {SPACE_NAMES[space]}",
        unit=unit_data(combat, tables, mover),
        space=SPACE_NAMES[space],
        row=space // COLUMNS,
        column=space % COLUMNS,
        next_to=[unit_data(combat, tables, slot) for slot in units.slots_of(1 - side) if holds(near, slot)],
    )


def _strike_event(values: Sequence[int]) -> Data:
    attacker, target, manner, die, damage = values
    blow, shielded = Blow(manner // 2), bool(manner % 2)
    text = f"{_title(attacker)} {_VERBS[blow]} {_title(target)}: die {die:+}, "
    text += "+1 Defense, " * shielded + f"{damage} damage."
    labels = Data(unit=label(attacker % UNITS), target=label(target % UNITS))
    return Data(kind="strike", text=text, **labels, blow=blow.name.lower(), die=die, shielded=shielded, damage=damage)


def describe_event(kind: int, values: Sequence[int]) -> Data:
    event, (first, second, third) = Event(kind), values[:3]
    if event == Event.STRIKE:
        return _strike_event(values)
    if event == Event.STALL:
        return Data(kind="stall", text=f"Rounds without damage have reached {first}, so the attacker gives up.")
    if event == Event.END:
        return Data(kind="end", text=f"The {SIDE_NAMES[first]} wins.", winner=first)
    template, details = _EVENTS[event], Data()
    readers: dict[str, Callable[[], object]] = {
        "unit": lambda: label(first % UNITS),
        "space": lambda: SPACE_NAMES[second],
        "to": lambda: SPACE_NAMES[third],
        "token": lambda: Stack(second).name.lower(),
        "amount": lambda: second,
    }
    details.update({name: read() for name, read in readers.items() if f"{{{name}}}" in template})
    text = template.format(**details | {"unit": _title(first) if "unit" in details else ""})
    return Data(kind=event.name.lower(), text=text, **details)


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
