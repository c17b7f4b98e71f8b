"""Each card's place among the actions and in an observation, whose sizes no pack can change."""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import TypeVar

from meeplegym.envs.games.battlelore.state import HAND_SIZE
from meeplegym.envs.games.battlelore.tables.cards import Card
from meeplegym.envs.games.battlelore.tables.commands import CommandRow
from meeplegym.envs.games.battlelore.tables.records import Place
from meeplegym.envs.kit import fill

CardT = TypeVar("CardT", Card, CommandRow)


def _first_free(choices: Iterable[int], taken: set[int]) -> int | None:
    place = next((place for place in choices if place not in taken), None)
    if place is not None:
        taken.add(place)
    return place


def _most_alike_first(card: CardT, models: list[CardT]) -> list[int]:
    likenesses = [card.likeness(model) for model in models]
    return sorted(range(len(models)), key=likenesses.__getitem__, reverse=True)


def count_in_place(places: Iterable[Place]) -> int:
    """How many cards, from the first, own the place of their own number. Without a pack, all do."""
    return len(list(takewhile(lambda pair: pair[1].owned and pair[1].choices[0] == pair[0], enumerate(places))))


def places_of(cards: Mapping[str, CardT], built_in: Mapping[str, CardT]) -> list[Place]:
    """A built-in card keeps its place, and a new one takes that of a removed card or else borrows.

    It prefers those of the cards most like it, so that a policy that has never met it has some idea of its use.
    """
    numbers, models = {name: number for number, name in enumerate(built_in)}, list(built_in.values())
    owned, places = {numbers[name] for name in cards if name in numbers}, []
    by_leader: dict[str, set[int]] = {}
    for name, card in cards.items():
        alike: list[int] = list(numbers.values()) if name in numbers else _most_alike_first(card, models)
        own: int | None = numbers[name] if name in numbers else _first_free(alike, owned)
        choices: list[int] = alike if own is None else [own, *alike]
        place = Place(owned=own is not None)
        fill(place.choices, choices[:HAND_SIZE])
        if isinstance(card, Card):
            place.removal = _first_free(choices, by_leader.setdefault(card.leader, set())) or 0
        places.append(place)
    return places
