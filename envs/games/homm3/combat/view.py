"""A fight and its actions as data."""

from meeplegym.envs.games.homm3.combat import details
from meeplegym.envs.games.homm3.combat.actions import ACTIONS, seen_by
from meeplegym.envs.games.homm3.combat.events import unit_title
from meeplegym.envs.games.homm3.combat.observation import active_unit
from meeplegym.envs.games.homm3.combat.rules import deployment, flow, units
from meeplegym.envs.games.homm3.combat.rules.board import EVERYWHERE, around, existing
from meeplegym.envs.games.homm3.combat.rules.units import seat_of
from meeplegym.envs.games.homm3.combat.rules.walls import walled
from meeplegym.envs.games.homm3.combat.state import (
    COLUMNS,
    NOBODY,
    SPACE_NAMES,
    UNITS,
    Blow,
    Board,
    Casting,
    Combat,
    Phase,
    Stack,
    Standing,
    Step,
    Strike,
)
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.combat.text import SIDE_NAMES, label
from meeplegym.envs.games.homm3.heroes.actions import CARD_ACTIONS
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.heroes.view import hand_action, hero_data, way_detail
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, card_rows, card_table
from meeplegym.envs.kit import Action, Array, Data, Map, Pack, Spaces, members, only, pack_of

_SPACES = Spaces.of_squares(SPACE_NAMES, COLUMNS)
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


def _printed_side(card: int, pack: Pack) -> Data:
    row = card_rows(pack)[card]
    figures = Data(attack=row.attack, defense=row.defense, hp=row.hp, initiative=row.initiative)
    return Data(
        type=row.type,
        **figures,
        worth=card_table(pack).cards[card].worth,
        abilities=[printed.text for printed in row.printed],
    )


def unit_data(combat: Combat, tables: CombatTables, slot: int) -> Data:
    unit, pack = combat.units[slot], pack_of(tables)
    row, card, placed = card_rows(pack)[unit.card], units.card_of(tables, unit), units.fighting(unit)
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
        worth=card.worth,
        few=_printed_side(card.few, pack) if card.few else None,
        stack=None if unit.stack == Stack.NONE else Stack(unit.stack).name.lower(),
        abilities=[printed.text for printed in row.printed],
        activated=unit.activated,
        retaliated=unit.retaliated,
        defending=unit.defending,
        paralysed=unit.paralysed,
        corroded=unit.corroded,
        power_spent=unit.power_spent,
        boost_rounds=unit.boost_rounds,
        fire_shield=unit.fire_shield,
        enchantments=[name.replace("_", " ") for name in ("fire_shield", "silenced", "warded") if getattr(unit, name)],
    )


def _unit_prompt(combat: Combat, pack: Pack) -> str:
    if combat.phase == Phase.OVER:
        return f"The {SIDE_NAMES[combat.winner]} has won."
    strike, titles = combat.strike, {}
    for name, slot in (("unit", active_unit(combat)), ("target", strike.target)):
        known = slot != NOBODY and combat.units[slot].card != NO_CARD
        titles[name] = unit_title(units.unit_id(combat, slot), pack) if known else ""
    if combat.phase == Phase.DEPLOY and not deployment.may_hold_back(combat, active_unit(combat)):
        return f"Place {titles['unit']}."
    return _PROMPTS.get(Phase(combat.phase), "").format(**titles, die=strike.die, damage=strike.damage)


def _decision(combat: Combat, heroes: Array[Hero], pack: Pack) -> tuple[str, str]:
    """Its name and its prompt."""
    cards, strike = combat.cards, combat.strike
    if flow.debtor(combat, heroes) != NOBODY:
        return "discard", "Discard a card."
    if cards.casting.step != Step.NONE:
        step, card = Step(cards.casting.step), card_names(pack)[cards.casting.card]
        return step.name.lower(), _STEPS[step].format(card=card, power=cards.casting.power)
    if cards.window != Moment.NONE:
        window, striker, target = Moment(cards.window), label(strike.attacker), label(strike.target)
        return window.name.lower(), _PAUSES[window].format(striker=striker, target=target, die=strike.die)
    return Phase(combat.phase).name.lower(), _unit_prompt(combat, pack)


def _strike_data(strike: Strike, present: dict[int, Data]) -> Data:
    return Data(
        unit=present.get(strike.attacker),
        target=present.get(strike.target),
        blow=Blow(strike.blow).name.lower(),
        die=strike.die,
        damage=strike.damage,
        extra_attack=strike.extra_attack,
        extra_defense=strike.extra_defense,
        no_die=strike.no_die,
        tripled=strike.tripled,
    )


def _card_in_play(casting: Casting, present: dict[int, Data], pack: Pack) -> Data:
    name = card_names(pack)[casting.card]
    text = way_detail(name, casting.way, pack)
    return Data(card=name, text=text, power=casting.power, target=present.get(casting.target))


def _hero_in_fight(combat: Combat, heroes: Array[Hero], owner: int, shown: bool, pack: Pack) -> Data | None:
    if owner >= combat.cards.heroes:
        return None
    command, hero = combat.cards.commands[owner], hero_data(heroes[seat_of(combat, owner)], shown, pack)
    return Data(hero, spells_left=max(1 - command.spells, 0), archery=command.archery)


def _gaps(combat: Combat) -> list[str]:
    return [SPACE_NAMES[space] for space in members(EVERYWHERE & ~existing(combat.board))]


def fight_data(combat: Combat, heroes: Array[Hero], tables: CombatTables, side: int) -> Data:
    present = {slot: unit_data(combat, tables, slot) for slot in range(UNITS) if combat.units[slot].card != NO_CARD}
    pack = pack_of(tables)
    (decision, prompt), casting = _decision(combat, heroes, pack), combat.cards.casting
    return Data(
        side=side,
        board=Board(combat.board).name.lower(),
        gaps=_gaps(combat),
        decision=decision,
        prompt=prompt,
        active=present.get(active_unit(combat)),
        rooted=combat.turn.rooted,
        attack_bonus=combat.turn.attack_bonus,
        allies=[unit for unit in present.values() if unit.side == side],
        enemies=[unit for unit in present.values() if unit.side != side],
        strike=_strike_data(combat.strike, present) if Phase.ROLL <= combat.phase <= Phase.SPLASH else None,
        casting=_card_in_play(casting, present, pack) if casting.step != Step.NONE and casting.card else None,
        defender_next_at=combat.defender_next_at,
        damage_this_round=combat.damage_this_round,
        quiet_rounds=combat.quiet_rounds,
        hero=_hero_in_fight(combat, heroes, side, shown=True, pack=pack),
        enemy_hero=_hero_in_fight(combat, heroes, 1 - side, shown=not tables.secret_hands, pack=pack),
    )


def fight_map(combat: Combat) -> Map:
    taken = {SPACE_NAMES[unit.space] for unit in combat.units if units.fighting(unit)}
    taken |= {SPACE_NAMES[space] for space in members(walled(combat) & ~units.spaces_open_to(combat, combat.turn.unit))}
    return Map(_SPACES, ["space"], _gaps(combat), taken)


def _mover(combat: Combat) -> int:
    """The unit that an action about a space puts there."""
    if combat.cards.casting.step == Step.TELEPORT:
        return combat.cards.casting.target
    return combat.strike.target if combat.phase == Phase.PUSH else active_unit(combat)


def _on_space(combat: Combat, tables: CombatTables, side: int, space: int) -> Data:
    near = units.units_in(combat, around(only(space)) & units.held_by(combat, 1 - side))
    return Data(
        unit=unit_data(combat, tables, _mover(combat)),
        space=SPACE_NAMES[space],
        row=space // COLUMNS,
        column=space % COLUMNS,
        next_to=[unit_data(combat, tables, slot) for slot in members(near)],
        detail=details.on_space(combat, tables, _mover(combat), space),
    )


def describe_action(combat: Combat, heroes: Array[Hero], tables: CombatTables, first: int, action: int) -> Action:
    side, casting = flow.player(combat, heroes, tables), combat.cards.casting
    layout, offset = (ACTIONS, 0) if action < first else (CARD_ACTIONS, first)
    kind, index = layout.split(action - offset)
    about = layout[kind].about
    if about == "hand":
        hero = heroes[seat_of(combat, side)]
        verb = "discard" if piles.chore(hero) or casting.step >= Step.FEED else None
        return hand_action(hero, action, action - first, verb, pack_of(tables))
    if about == "board":
        arguments = _on_space(combat, tables, side, seen_by(side, index))
        name = f"{kind} {arguments.space}"
    elif about is not None:
        slot = (side if about == "allies" else 1 - side) * SIDE_SIZE + index
        name = f"{kind if action < first else 'aim'} {label(slot)}"
        arguments = Data(target=unit_data(combat, tables, slot), detail=details.on_unit(combat, tables, kind, slot))
    else:
        name, arguments = kind, Data(detail=details.plain(combat, heroes, tables, kind))
    return Action(action, kind, name, **{key: value for key, value in arguments.items() if value is not None})
