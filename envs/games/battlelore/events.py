"""What a battle announces."""

from functools import partial
from typing import Any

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
from meeplegym.envs.games.battlelore.tables.names import card_title
from meeplegym.envs.kit import Data, Events, Game, Named, event, members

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


def _command(side: str, card_name: str, carried_out: str) -> str:
    repeated = f", as {card_title(carried_out)}" * (card_name != carried_out)
    return f"The {side} plays {card_title(card_name)}{repeated}."


def _strike(who: str, whom: str, blow: str) -> Data:
    text = _BLOWS[Blow[blow.upper()]].format(who, whom)
    return Data(who=None if blow == "barrage" else who, whom=whom, blow=blow, text=text)


def _loss(who: str, lost: int, figures: int) -> str:
    return f"{who} loses {lost} and has {figures} left." if figures else f"{who} is destroyed."


def _tactic(side: str, card_name: str, cost: int) -> str:
    return f"The {side} pays {cost} lore for {card_title(card_name)}."


def _from_either_deck(verb: str, game: Game[Any, Any, Any], side: str, deck: str, card: int) -> Data:
    name = game.names(deck)[card]
    return Data(side=side, deck=deck, card_name=name, text=f"The {side} {verb} {card_title(name)}.")


def _unseen_draw(side: str, deck: str) -> str:
    return f"The {side} draws a {'command' if deck == 'command' else 'tactical'} card."


def _removal(side: str, card_name: str) -> str:
    return f"The {side} removes {card_title(card_name)} from the pile."


def _left_out(side: int, places: int, step: Phase) -> Data:
    units = [UNIT_NAMES[side * ARMY_SIZE + place] for place in members(places)]
    return Data(
        side=SIDE_NAMES[side], units=units, step=step.name.lower(), text=_LEFT_OUT[step].format(", ".join(units))
    )


def _cancellation(card_name: str) -> str:
    return f"{card_title(card_name)} is cancelled."


def _source(statistic: int) -> str:
    return Statistic(statistic).name.lower().removeprefix("lore_from_")


class Event(Events):
    TURN = event("The {side} begins turn {turn}.", side=SIDE_NAMES, turn=int)
    COMMAND = event(_command, side=SIDE_NAMES, card_name=_COMMAND, carried_out=_COMMAND)
    COMMAND_DICE = event(
        "The dice order light {light}, medium {medium}, heavy {heavy}, any {any}.",
        light=int,
        medium=int,
        heavy=int,
        any=int,
    )
    ORDER = event("{who} is ordered.", who=UNIT_NAMES)
    MOVE = event(
        "{who} {how}s from {start} to {end}.",
        who=UNIT_NAMES,
        start=HEX_NAMES,
        end=HEX_NAMES,
        how=lambda phase: MOVE_VERBS[Phase(phase)],
    )
    STRIKE = event(_strike, who=UNIT_NAMES, whom=UNIT_NAMES, blow=Blow)
    ROLL = event(
        "Dice rolled {dice}: hits {hits}, flags {flags}, lore {lore}.", dice=int, hits=int, flags=int, lore=int
    )
    LOSS = event(_loss, who=UNIT_NAMES, lost=int, figures=int)
    RALLY = event("{who} rallies, and regains {regained}.", who=UNIT_NAMES, regained=int)
    TACTIC = event(_tactic, side=SIDE_NAMES, card_name=_TACTIC, cost=int)
    LORE = event("The {side} gains {amount} lore from {source}.", side=SIDE_NAMES, amount=int, source=_source)
    BUY = event("The {side} pays {cost} lore to draw a tactical card.", side=SIDE_NAMES, cost=int)
    DRAW = event(partial(_from_either_deck, "draws"), side=SIDE_NAMES, deck=Deck, card=int)
    DISCARD = event(partial(_from_either_deck, "discards"), side=SIDE_NAMES, deck=Deck, card=int)
    RESHUFFLE = event("The {deck} discards are shuffled back in.", deck=Deck)
    REMOVE = event(_removal, side=SIDE_NAMES, card_name=_TACTIC)
    DECLARE = event("{who} counts for the {section}.", who=UNIT_NAMES, section=Declared)
    SUPERIORITY = event(
        "The {side} has {branch} superiority in its {section} section, {count} against {against}.",
        side=SIDE_NAMES,
        section=Section,
        branch=Branch,
        count=int,
        against=int,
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
    BARRED = event("{who} cannot fight in this turn.", who=UNIT_NAMES)
    SETTING_UP = event("{who} is setting up until the end of its side's next turn.", who=UNIT_NAMES)
    ARMOUR = event("{who} cancels {hits} of the hits.", who=UNIT_NAMES, hits=int)
    STAND = event("{who} ignores {flags} of the flags.", who=UNIT_NAMES, flags=int)
    CORNERED = event("{who} has nowhere to retreat to.", who=UNIT_NAMES)
    CANCEL = event(_cancellation, card_name=_TACTIC)
    LORE_LOST = event("The {side} loses {amount} lore.", side=SIDE_NAMES, amount=int)
    BANNERS = event("The {side} now has {banners} of {needed} banners.", side=SIDE_NAMES, banners=int, needed=int)
