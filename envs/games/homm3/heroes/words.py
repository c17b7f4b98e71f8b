"""Heroes and their cards as data and as text, laid over a fight's."""

from collections.abc import Sequence

from meeplegym.envs.games.homm3.combat import actions, words
from meeplegym.envs.games.homm3.combat.board import COLUMNS, SPACE_NAMES
from meeplegym.envs.games.homm3.combat.state import SIDE_SIZE, UNITS, Combat, CombatTables, Event, Step
from meeplegym.envs.games.homm3.combat.units import seat_of
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes import cardplay, piles
from meeplegym.envs.games.homm3.heroes.catalogue import card_names, card_text, way_rows
from meeplegym.envs.games.homm3.heroes.effects import Moment
from meeplegym.envs.games.homm3.heroes.piles import HAND_SLOTS, Hero, Pile
from meeplegym.envs.kit import Action, Array, Data

RULES_TEXT = """A hero plays cards from its hand, each in one of two ways ("first | second"). An expert way spends an \
expert use. Cards for one strike are offered before its roll, striker first; others while one of your units is active \
and has not attacked. "pass" closes the offer. A side casts one Spell a round: aim it, add Power with other cards (any \
Spell is +1), and pass to cast it. Positive morale buys a card, an exchange of cards, or a reroll."""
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


def pile_names(pile: Pile) -> list[str]:
    return [card_names()[card] for card in pile if card]


def hero_data(hero: Hero, shown: bool) -> Data:
    """Of a hand that is not shown, only the size is known: its cards are listed with the deck's."""
    unseen = pile_names(hero.deck) + ([] if shown else pile_names(hero.hand))
    return Data(
        hand=[Data(name=card_names()[card], text=card_text(card)) for card in hero.hand if card] if shown else None,
        hand_size=piles.size(hero.hand),
        unseen=sorted(unseen),
        discards=pile_names(hero.discards),
        expert_uses=hero.expert_uses,
        morale=hero.morale,
    )


def hero_lines(hero: Data) -> list[str]:
    head = f"morale {hero.morale:+}, expert uses {hero.expert_uses}, {hero.hand_size} cards in hand"
    return [head, *(f"  {slot}. {card.name}: {card.text}" for slot, card in enumerate(hero.hand or (), 1))]


def fight_data(combat: Combat, heroes: Array[Hero], tables: CombatTables, side: int) -> Data:
    data, cards, strike = words.fight_data(combat, tables, side), combat.cards, combat.strike
    for name, owner in (("hero", side), ("enemy_hero", 1 - side)):
        shown = owner == side or not tables.secret_hands
        data[name] = hero_data(heroes[seat_of(combat, owner)], shown) if owner < cards.heroes else None
    if data.strike:
        data.strike.update(extra_attack=strike.extra_attack, extra_defense=strike.extra_defense)
    if cardplay.debtor(combat, heroes) >= 0:
        data.update(decision="discard", prompt="Discard a card.")
    elif cards.casting.step != Step.NONE:
        step = Step(cards.casting.step)
        prompt = _STEPS[step].format(card=card_names()[cards.casting.card], power=cards.casting.power)
        data.update(decision=step.name.lower(), prompt=prompt)
    elif cards.window != Moment.NONE:
        window, striker, target = Moment(cards.window), words.label(strike.attacker), words.label(strike.target)
        prompt = _PAUSES[window].format(striker=striker, target=target, die=strike.die)
        data.update(decision=window.name.lower(), prompt=prompt)
    return data


def fight_text(fight: Data) -> str:
    heroes = (("Your hero", fight.hero), ("Enemy hero", fight.enemy_hero))
    return "\n".join(
        [*(f"{who}: " + "\n".join(hero_lines(hero)) for who, hero in heroes if hero), words.fight_text(fight)]
    )


def hand_action(hero: Hero, action: int, index: int, verb: str | None = None) -> Action:
    """A `play` or `play_second` action; with a verb, one that gives the card up instead."""
    slot, manner = index % HAND_SLOTS, index // HAND_SLOTS
    name = card_names()[hero.hand[slot]]
    kind, copy = "play_second" if manner else "play", list(hero.hand)[:slot].count(hero.hand[slot])
    text = card_text(hero.hand[slot]) if verb else way_rows()[name][manner].text
    return Action(
        action, kind, f"{verb or kind} {name}" + f" #{copy + 1}" * bool(copy), card=name, slot=slot, text=text
    )


def describe_action(combat: Combat, heroes: Array[Hero], tables: CombatTables, first: int, action: int) -> Action:
    side, casting, index = cardplay.player(combat, heroes, tables), combat.cards.casting, action - first
    if casting.step == Step.TELEPORT:
        space, unit = actions.seen_by(side, action - actions.MOVE), words.unit_data(combat, tables, casting.target)
        place = Data(space=SPACE_NAMES[space], row=space // COLUMNS, column=space % COLUMNS, next_to=[])
        return Action(action, "move", f"move {place.space}", unit=unit, **place)
    if index < 0:
        return words.describe_action(combat, tables, action)
    kind, hero = card_actions.CARD_ACTIONS.split(index)[0], heroes[seat_of(combat, side)]
    if index < card_actions.AIM_ALLY:
        return hand_action(hero, action, index, "discard" if piles.chore(hero) or casting.step >= Step.FEED else None)
    if index < card_actions.MORALE_DRAW:
        slot = (index - card_actions.AIM_ALLY + side * SIDE_SIZE) % UNITS
        return Action(action, kind, f"aim {words.label(slot)}", target=words.unit_data(combat, tables, slot))
    return Action(action, kind, kind)


def describe_event(kind: int, values: Sequence[int]) -> Data:
    seat, second, manner = values[:3]
    if kind == Event.MORALE:
        return Data(kind="morale", text=f"Seat {seat}'s morale is now {second:+}.", seat=seat, morale=second)
    if kind not in (Event.PLAY, Event.DRAW, Event.DISCARD):
        return words.describe_event(kind, values)
    card, verb = card_names()[second], Event(kind).name.lower()
    effect = f": {way_rows()[card][manner].text}" if kind == Event.PLAY else ""
    return Data(kind=verb, text=f"Seat {seat} {verb}s {card}{effect}.", seat=seat, card=card)
