"""The names of an adventure's questions and of their options."""

from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Deck, Resource
from meeplegym.envs.games.homm3.adventure.tables.geography import FIELD_NAMES, TILE_NAMES
from meeplegym.envs.games.homm3.adventure.tables.scripts import library
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, card_names
from meeplegym.envs.games.homm3.tables.units import NO_CARD, card_rows
from meeplegym.envs.kit import Pack, spoken

LEVEL_NUMERALS = ("", "I", "II", "III", "IV", "V")
# Each question's prompt, and the name of its options.
_QUESTIONS = {
    Do.CHOICE: ("choose.", "{script}"),
    Do.KEEP_DIE: ("Keep a die.", "{script}"),
    Do.SEARCH: ("Search ({cards}) the {deck}, or take the top discard.", "take {card}"),
    Do.KEEP_CARD: ("Keep a card.", "keep {card}"),
    Do.EMPOWER: ("Spend an Empowered token, or pass to gain the plain card.", "take {card}"),
    Do.RECOVER: ("Take back a discard.", "take back {card}"),
    Do.ROTATE: ("Turn the new tile clockwise, by sixths.", "turn {turn}"),
    Do.PLACE_BANK: ("Put a Creature Bank on the blocked field?", "place a bank"),
    Do.SURVEY: ("Reveal a tile.", "reveal {tile}"),
    Do.PORTAL: ("Choose the town or settlement to go to.", "go to {field}"),
    Do.STROLL: ("Take a last step.", "go to {field}"),
    Do.REINFORCE: ("Reinforce a unit.", "reinforce to {unit}"),
    Do.WEAKEN: ("Flip a silver Pack.", "flip {unit}"),
    Do.HIRE: ("Buy one of the neutral units.", "hire {unit}"),
    Do.GIVE: ("Give resources to an ally, one at a time.", "give {resource} to seat {ally}"),
    Do.BENCH: ("Five units fight: leave one out.", "bench {slot} {unit}"),
    Do.EXTEND: ("Pay 1 movement for another round, or pass to retreat.", "fight on"),
    Do.DEFEND_TOWN: ("Pay 8 gold to defend with your units?", "defend the town"),
    Do.TOP_DISCARD: ("Choose the reject that lies on top of the discards.", "leave {card} on top"),
    Do.PREPARE: ("You are attacked: build, recruit or study, and then pass to fight.", ""),
    Do.PLACE_GATE: ("Place the Gate. Walls fill the rest of the row.", "gate r2c{column}"),
    Do.AIM_TOWER: ("Choose the target of the Arrow Tower.", "shoot A{slot} {unit}"),
    Do.HAND: ("Discard what you like, then pass to draw up to your limit.", "discard {card}"),
    Do.EXCHANGE: ("Discard cards, then pass to draw as many.", "discard {card}"),
    Do.FORGET: ("Remove an Ability from your hand.", "remove {card}"),
    Do.SELL: ("Remove a card for 1 gold.", "sell {card}"),
    Do.SWAP_CARD: ("Remove a card to Search (5) its deck.", "remove {card}{pile}"),
    Do.PLAY_NOW: ("Play a card now, or pass.", "{way} {card}"),
    Do.BARTER: ("Choose the card to give.", "give {card}"),
    Do.BARTER_FOR: ("Choose the card to take for it.", "take seat {ally}'s {card}"),
}


def unit_title(card: int, pack: Pack) -> str:
    return "" if card == NO_CARD else card_rows(pack)[card].title


def script_title(number: int, pack: Pack) -> str:
    label = library(pack).labels[number]
    return f"paragraph {label}" if label.isdigit() else spoken(label)


def prompt(task: Task, pack: Pack) -> str:
    asked = _QUESTIONS[Do(task.do)][0].format(cards=task.cards, deck=Deck(task.deck).name.lower())
    if task.do == Do.CHOICE:
        scene = library(pack).rows[library(pack).labels[task.script]].scene
        return f"{script_title(task.script, pack).capitalize()}: {scene or asked}"
    return asked


def choice_name(question: Do, choice: Choice, pack: Pack) -> str:
    if choice.more:
        return "more options"
    if choice.reroll:
        return f"reroll die {choice.reroll}"
    if question in (Do.SEARCH, Do.KEEP_CARD) and choice.card == NO_HERO_CARD:
        return "search the deck" if question == Do.SEARCH else "replace Necromancy"
    return _QUESTIONS[question][1].format(
        script=library(pack).labels[choice.script],
        card=card_names(pack)[choice.card],
        unit=unit_title(choice.unit, pack),
        resource=Resource(choice.resource).name.lower(),
        field=FIELD_NAMES[choice.field],
        tile=TILE_NAMES[choice.tile],
        turn=choice.turn,
        column=choice.column,
        pile=" from your hand" * choice.from_hand,
        way=("play", "play_second")[choice.way],
        slot=choice.slot + 1,
        ally=choice.ally,
    )
