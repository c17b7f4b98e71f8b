"""The stack of pending tasks, and the options of a question."""

from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import LONGEST_OFFER, MOST_OPTIONS, Choice, Do, Offer, Task
from meeplegym.envs.kit import clear, copy_into, rule


@rule
def add(state: State, do: Do, seat: int) -> Task:
    """The task comes next, so add a sequence from its end. The caller fills in the step's fields."""
    task = state.agenda[state.depth]
    task.do, task.seat = do, seat
    state.depth += 1
    return task


@rule
def top(state: State) -> Task:
    return state.agenda[state.depth - 1]


@rule
def drop(state: State) -> None:
    clear(top(state))
    state.depth -= 1


@rule
def pending(state: State) -> Do:
    return top(state).do if state.depth > 0 else Do.NOTHING


@rule
def new_choice(offer: Offer) -> Choice:
    """The caller fills it in."""
    choice = offer.choices[offer.count]
    offer.count = min(offer.count + 1, LONGEST_OFFER)
    return choice


@rule
def turn_to_page(offer: Offer, page: int) -> None:
    """There is no way back, or a player could leaf for ever."""
    first = page * (MOST_OPTIONS - 1)
    left = max(offer.count - first, 0)
    offer.count = min(left, MOST_OPTIONS)
    for index in range(offer.count):
        copy_into(offer.choices[index], offer.choices[first + index])
    if left > MOST_OPTIONS:
        clear(offer.choices[MOST_OPTIONS - 1])
        offer.choices[MOST_OPTIONS - 1].more = True


@rule
def offer_card(offer: Offer, card: int, way: int = 0, ally: int = 0, from_hand: bool = False) -> None:
    """Copies of a card are one option."""
    for index in range(offer.count):
        choice = offer.choices[index]
        if choice.card == card and choice.way == way and choice.ally == ally and choice.from_hand == from_hand:
            return
    choice = new_choice(offer)
    choice.card, choice.way, choice.ally, choice.from_hand = card, way, ally, from_hand


@rule
def offer_unit(offer: Offer, unit: int) -> None:
    for index in range(offer.count):
        if offer.choices[index].unit == unit:
            return
    new_choice(offer).unit = unit


@rule
def choice_numbers(choice: Choice) -> tuple[int, int]:
    """The two fields that its question uses, for an event or an observation."""
    place = choice.field + choice.tile + choice.turn + choice.column
    subject = choice.script + choice.card + choice.unit + choice.resource + place + choice.yes
    return subject, choice.reroll + choice.way + choice.slot + choice.ally + choice.from_hand
