"""A hero and its cards as data."""

from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import FIRST, SECOND, card_names, card_text, way_rows
from meeplegym.envs.kit import Action, Data, Pack


def pile_names(pile: Pile, pack: Pack) -> list[str]:
    return [card_names(pack)[card] for card in pile if card]


def hero_data(hero: Hero, shown: bool, pack: Pack) -> Data:
    """Of a hand that is not shown, only the size is known: its cards are listed with the deck's."""
    unseen = pile_names(hero.deck, pack) + ([] if shown else pile_names(hero.hand, pack))
    hand = [Data(name=card_names(pack)[card], text=card_text(card, pack)) for card in hero.hand if card]
    return Data(
        hand=hand if shown else None,
        hand_size=piles.size(hero.hand),
        unseen=sorted(unseen),
        discards=pile_names(hero.discards, pack),
        expert_uses=hero.expert_uses,
        morale=hero.morale,
    )


def way_detail(name: str, manner: int, pack: Pack) -> str:
    """A Spell's first way lists its stronger forms too."""
    rows = way_rows(pack)[name]
    text = "; ".join(row.text for row in ([rows[FIRST], *rows[SECOND + 1 :]] if manner == FIRST else [rows[SECOND]]))
    return text.replace("expert: ", "for an expert use: ")


def hand_action(hero: Hero, action: int, index: int, verb: str | None, pack: Pack) -> Action:
    """A `play` or `play_second` action; with a verb, one that gives the card up instead."""
    slot, manner = index % HAND_SLOTS, index // HAND_SLOTS
    name = card_names(pack)[hero.hand[slot]]
    kind, copy = "play_second" if manner else "play", list(hero.hand)[:slot].count(hero.hand[slot])
    text = card_text(hero.hand[slot], pack) if verb else way_rows(pack)[name][manner].text
    detail = f"give up: {text.replace(' | ', '; or ')}" if verb else way_detail(name, manner, pack)
    title = f"{verb or kind} {name}" + f" #{copy + 1}" * bool(copy)
    return Action(action, kind, title, card=name, slot=slot, text=text, detail=detail)
