"""A fight and its actions as data."""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.actions import ACTIONS, seen_by
from meeplegym.envs.games.homm3.combat.events import unit_title
from meeplegym.envs.games.homm3.combat.observation import active_unit
from meeplegym.envs.games.homm3.combat.rules import decisions, deployment, units
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.board import around, existing, holds, only
from meeplegym.envs.games.homm3.combat.rules.casting import aimed_unit
from meeplegym.envs.games.homm3.combat.rules.units import seat_of
from meeplegym.envs.games.homm3.combat.state import (
    COLUMNS,
    NOBODY,
    SPACE_NAMES,
    SPACES,
    UNITS,
    Board,
    Combat,
    Phase,
    Stack,
    Standing,
    Step,
)
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.combat.text import SIDE_NAMES, label
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.heroes.view import hand_action, hero_data
from meeplegym.envs.games.homm3.tables.units import NO_CARD, card_rows
from meeplegym.envs.kit import Action, Array, Data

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
        titles[name] = unit_title(units.unit_id(combat, slot)) if known else ""
    return _PROMPTS.get(Phase(combat.phase), "").format(**titles, die=strike.die, damage=strike.damage)


def _units_data(combat: Combat, tables: CombatTables, side: int) -> Data:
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


def _describe_unit_action(combat: Combat, tables: CombatTables, action: int) -> Action:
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


_PAUSES = {
    Moment.OPENING: "The fight opens: play a card, or pass.",
    Moment.STRIKING: "{striker} is about to strike {target}: play a card, or pass.",
    Moment.STRUCK: "{striker} is about to strike {target}: play a card, or pass.",
    Moment.ROLLED: "{striker} rolled {die:+} against {target}: reroll, or pass.",
    Moment.ROLLED_AGAINST: "{striker} rolled {die:+} against {target}: void the die, or pass.",
    Moment.LETHAL: "{target} is about to drop to 0 HP: play a card, or pass.",
}
_STEPS = {
    Step.AIM: "Aim {card}.",
    Step.AIM_AGAIN: "Choose the second unit for {card}.",
    Step.EMPOWER: "{card} has Power {power}: add to it, or pass to cast it.",
    Step.COUNTER: "{card} is cast with Power {power}: counter it, or pass.",
    Step.TELEPORT: "Choose where the unit goes.",
    Step.FEED: "Discard cards for +1 each, and then pass.",
    Step.EXCHANGE: "Discard the cards to exchange, and then pass.",
}


def fight_data(combat: Combat, heroes: Array[Hero], tables: CombatTables, side: int) -> Data:
    data, cards, strike = _units_data(combat, tables, side), combat.cards, combat.strike
    for name, owner in (("hero", side), ("enemy_hero", 1 - side)):
        shown = owner == side or not tables.secret_hands
        data[name] = hero_data(heroes[seat_of(combat, owner)], shown) if owner < cards.heroes else None
    if data.strike:
        data.strike.update(extra_attack=strike.extra_attack, extra_defense=strike.extra_defense)
    if fight_flow.debtor(combat, heroes) >= 0:
        data.update(decision="discard", prompt="Discard a card.")
    elif cards.casting.step != Step.NONE:
        step = Step(cards.casting.step)
        prompt = _STEPS[step].format(card=card_names()[cards.casting.card], power=cards.casting.power)
        data.update(decision=step.name.lower(), prompt=prompt)
    elif cards.window != Moment.NONE:
        window, striker, target = Moment(cards.window), label(strike.attacker), label(strike.target)
        prompt = _PAUSES[window].format(striker=striker, target=target, die=strike.die)
        data.update(decision=window.name.lower(), prompt=prompt)
    return data


def describe_action(combat: Combat, heroes: Array[Hero], tables: CombatTables, first: int, action: int) -> Action:
    side, casting, index = fight_flow.player(combat, heroes, tables), combat.cards.casting, action - first
    if casting.step == Step.TELEPORT:
        space, unit = actions.seen_by(side, action - actions.MOVE), unit_data(combat, tables, casting.target)
        place = Data(space=SPACE_NAMES[space], row=space // COLUMNS, column=space % COLUMNS, next_to=[])
        return Action(action, "move", f"move {place.space}", unit=unit, **place)
    if index < 0:
        return _describe_unit_action(combat, tables, action)
    kind, hero = card_actions.CARD_ACTIONS.split(index)[0], heroes[seat_of(combat, side)]
    if index < card_actions.AIM_ALLY:
        return hand_action(hero, action, index, "discard" if piles.chore(hero) or casting.step >= Step.FEED else None)
    if index < card_actions.MORALE_DRAW:
        slot = aimed_unit(side, index)
        return Action(action, kind, f"aim {label(slot)}", target=unit_data(combat, tables, slot))
    return Action(action, kind, kind)
