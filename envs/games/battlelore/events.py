"""What a battle announces."""

from functools import partial

from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    HEX_NAMES,
    SIDE_NAMES,
    UNIT_NAMES,
    Blow,
    Branch,
    Deck,
    Declared,
    Phase,
    Statistic,
)
from meeplegym.envs.games.battlelore.tables.board import Section
from meeplegym.envs.games.battlelore.tables.names import card_title, names
from meeplegym.envs.kit import Data, Events, Named, event, members

MOVE_VERBS = {Phase.MOVE: "move", Phase.RETREAT: "retreat", Phase.GAIN_GROUND: "advance", Phase.PURSUE: "pursue"}
_BLOWS = {
    Blow.ATTACK: "{0} attacks {1}.",
    Blow.BATTLE_BACK: "{0} battles back at {1}.",
    Blow.FIRST_STRIKE: "{0} strikes first at {1}.",
    Blow.BARRAGE: "A barrage falls on {1}.",
}
_LEFT_OUT = {
    Phase.ORDER: "Left without an order: {}.",
    Phase.MOVE: "Left unmoved: {}.",
    Phase.ATTACK: "Left out of the fighting: {}.",
}
_COMMAND, _TACTIC = Named("command"), Named("tactic")


def _command(side: str, card: str, carried_out: str) -> str:
    return f"The {side} plays {card_title(card)}" + f", as {card_title(carried_out)}" * (card != carried_out) + "."


def _strike(unit: str, target: str, blow: str) -> Data:
    text = _BLOWS[Blow[blow.upper()]].format(unit, target)
    return Data(unit=None if blow == "barrage" else unit, target=target, blow=blow, text=text)


def _loss(unit: str, lost: int, figures: int) -> str:
    return f"{unit} loses {lost} and has {figures} left." if figures else f"{unit} is destroyed."


def _tactic(side: str, card: str, cost: int) -> str:
    return f"The {side} pays {cost} lore for {card_title(card)}."


def _from_either_deck(verb: str, side: str, deck: str, card: int) -> Data:
    name = names(deck)[card]
    return Data(side=side, deck=deck, card=name, text=f"The {side} {verb} {card_title(name)}.")


def _unseen_draw(side: str, deck: str) -> str:
    return f"The {side} draws a {'command' if deck == 'command' else 'tactical'} card."


def _removal(side: str, card: str) -> str:
    return f"The {side} removes {card_title(card)} from the pile."


def _left_out(side: int, places: int, step: Phase) -> Data:
    units = [UNIT_NAMES[side * ARMY_SIZE + place] for place in members(places)]
    return Data(
        side=SIDE_NAMES[side], units=units, step=step.name.lower(), text=_LEFT_OUT[step].format(", ".join(units))
    )


def _cancellation(card: str) -> str:
    return f"{card_title(card)} is cancelled."


def _source(statistic: int) -> str:
    return Statistic(statistic).name.lower().removeprefix("lore_from_")


class Event(Events):
    TURN = event("The {side} begins turn {turn}.", side=SIDE_NAMES, turn=int)
    COMMAND = event(_command, side=SIDE_NAMES, card=_COMMAND, carried_out=_COMMAND)
    COMMAND_DICE = event(
        "The dice order light {light}, medium {medium}, heavy {heavy}, any {any}.",
        light=int,
        medium=int,
        heavy=int,
        any=int,
    )
    ORDER = event("{unit} is ordered.", unit=UNIT_NAMES)
    MOVE = event(
        "{unit} {how}s from {start} to {end}.",
        unit=UNIT_NAMES,
        start=HEX_NAMES,
        end=HEX_NAMES,
        how=lambda phase: MOVE_VERBS[Phase(phase)],
    )
    STRIKE = event(_strike, unit=UNIT_NAMES, target=UNIT_NAMES, blow=Blow)
    ROLL = event("Dice {dice}: hits {hits}, flags {flags}, lore {lore}.", dice=int, hits=int, flags=int, lore=int)
    LOSS = event(_loss, unit=UNIT_NAMES, lost=int, figures=int)
    RALLY = event("{unit} rallies, and regains {regained}.", unit=UNIT_NAMES, regained=int)
    TACTIC = event(_tactic, side=SIDE_NAMES, card=_TACTIC, cost=int)
    LORE = event("The {side} gains {amount} lore from {source}.", side=SIDE_NAMES, amount=int, source=_source)
    BUY = event("The {side} pays {cost} lore to draw a tactical card.", side=SIDE_NAMES, cost=int)
    DRAW = event(partial(_from_either_deck, "draws"), side=SIDE_NAMES, deck=Deck, card=int)
    DISCARD = event(partial(_from_either_deck, "discards"), side=SIDE_NAMES, deck=Deck, card=int)
    RESHUFFLE = event("The {deck} discards are shuffled back in.", deck=Deck)
    REMOVE = event(_removal, side=SIDE_NAMES, card=_TACTIC)
    DECLARE = event("{unit} counts for the {section}.", unit=UNIT_NAMES, section=Declared)
    SUPERIORITY = event(
        "The {side} has {branch} superiority in its {section} section, {own} against {enemy}.",
        side=SIDE_NAMES,
        section=Section,
        branch=Branch,
        own=int,
        enemy=int,
    )
    COUNCIL = event(
        "The {side}'s levels are commander {commander}, infantry {infantry}, cavalry {cavalry}, artillery {artillery}.",
        side=SIDE_NAMES,
        infantry=int,
        cavalry=int,
        artillery=int,
        commander=int,
    )
    UNSEEN_DRAW = event(_unseen_draw, side=SIDE_NAMES, deck=Deck)
    LEFT_OUT = event(_left_out, side=int, places=int, step=lambda phase: Phase(phase))
    BARRED = event("{unit} cannot fight in this turn.", unit=UNIT_NAMES)
    SETTING_UP = event("{unit} is setting up until the end of its side's next turn.", unit=UNIT_NAMES)
    ARMOUR = event("{unit} cancels {hits} of the hits.", unit=UNIT_NAMES, hits=int)
    STAND = event("{unit} ignores {flags} of the flags.", unit=UNIT_NAMES, flags=int)
    CORNERED = event("{unit} has nowhere to retreat to.", unit=UNIT_NAMES)
    CANCEL = event(_cancellation, card=_TACTIC)
    LORE_LOST = event("The {side} loses {amount} lore.", side=SIDE_NAMES, amount=int)
    BANNERS = event("The {side} now has {banners} of {needed} banners.", side=SIDE_NAMES, banners=int, needed=int)
