"""An adventure's questions, actions and events in words."""

from collections.abc import Callable, Sequence
from enum import IntEnum

from meeplegym.envs.games.homm3.adventure import actions, questions, town
from meeplegym.envs.games.homm3.adventure.decks import FROM_DECK
from meeplegym.envs.games.homm3.adventure.geography import DIRECTION_NAMES, FIELD_NAMES, TILE_NAMES, face_names
from meeplegym.envs.games.homm3.adventure.map_cards import PAIR
from meeplegym.envs.games.homm3.adventure.scripts import Library
from meeplegym.envs.games.homm3.adventure.state import (
    FIRST_PRIVATE,
    SPOTS,
    Building,
    Deck,
    Do,
    Foe,
    Keyword,
    Location,
    News,
    Offer,
    Price,
    Resource,
    State,
    Task,
)
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.bank.tables import bank_rows
from meeplegym.envs.games.homm3.bank.text import bank_title
from meeplegym.envs.games.homm3.combat import events as fight_events
from meeplegym.envs.games.homm3.heroes import view as hero_view
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, card_text
from meeplegym.envs.games.homm3.tables.units import card_rows
from meeplegym.envs.kit import Action, Data

_PROMPTS = {
    Do.KEEP_DIE: "Keep a die.",
    Do.SEARCH: "Search ({b}) the {deck}, or take the top discard.",
    Do.KEEP_CARD: "Keep a card.",
    Do.EMPOWER: "Spend an Empowered token, or pass to gain the plain card.",
    Do.RECOVER: "Take back a discard.",
    Do.ROTATE: "Turn the new tile clockwise, by sixths.",
    Do.PLACE_BANK: "Put a Creature Bank on the blocked field?",
    Do.SURVEY: "Reveal a tile.",
    Do.PORTAL: "Choose the town or settlement to go to.",
    Do.STROLL: "Take a last step.",
    Do.REINFORCE: "Reinforce a unit.",
    Do.WEAKEN: "Flip a silver Pack.",
    Do.HIRE: "Buy one of the neutral units.",
    Do.GIVE: "Give resources to an ally, one at a time.",
    Do.BENCH: "Five units fight: leave one out.",
    Do.EXTEND: "Pay 1 movement for another round, or pass to retreat.",
    Do.DEFEND_TOWN: "Pay 8 gold to defend with your units?",
    Do.HAND: "Discard what you like, then pass to draw up to your limit.",
    Do.EXCHANGE: "Discard cards, then pass to draw as many.",
    Do.FORGET: "Remove an Ability from your hand.",
    Do.SELL: "Remove a card for 1 gold.",
    Do.SWAP_CARD: "Remove a card to Search (5) its deck.",
    Do.PLAY_NOW: "Play a card now, or pass.",
    Do.BARTER: "Choose the card to give.",
    Do.BARTER_FOR: "Choose the card to take for it.",
}
_VERBS = {
    Do.KEEP_CARD: "keep",
    Do.SEARCH: "take",
    Do.EMPOWER: "take",
    Do.RECOVER: "take back",
    Do.HAND: "discard",
    Do.EXCHANGE: "discard",
    Do.FORGET: "remove",
    Do.SELL: "sell",
    Do.SWAP_CARD: "remove",
    Do.BARTER: "give",
    Do.REINFORCE: "reinforce to",
    Do.WEAKEN: "flip",
    Do.HIRE: "hire",
    Do.PLACE_BANK: "place a bank",
    Do.EXTEND: "fight on",
    Do.DEFEND_TOWN: "defend the town",
}
_FOES = {
    Foe.GUARDS: "the guards",
    Foe.BANK: "the bank's guards",
    Foe.GARRISON: "the garrison",
    Foe.TOWN: "the defenders",
    Foe.HERO: "the enemy hero",
}


def spoken(name: str) -> str:
    return name.lower().replace("_", " ")


def script_title(scripts: Library, number: int) -> str:
    label = scripts.labels[number]
    return f"paragraph {label}" if label.isdigit() else spoken(label)


def prompt(scripts: Library, task: Task) -> str:
    if task.do == Do.CHOICE:
        scene = scripts.rows[scripts.labels[task.a]].scene
        return f"{script_title(scripts, task.a).capitalize()}: {scene or 'choose.'}"
    return _PROMPTS[Do(task.do)].format(b=task.b, deck=spoken(Deck(task.a % len(Deck)).name))


def option(scripts: Library, do: Do, value: int) -> Data:
    """An option's `name`, and what it is about."""
    first, second = divmod(value, PAIR)
    if do == Do.KEEP_DIE and value >= questions.REROLL:
        return Data(name=f"reroll die {value - questions.REROLL + 1}")
    if do <= Do.KEEP_DIE:
        gains = zip(Resource, scripts.table.scripts[value].gains, strict=True)
        return Data(name=scripts.labels[value], gains=Data({one.name.lower(): amount for one, amount in gains}))
    if do in (Do.SEARCH, Do.KEEP_CARD) and value == FROM_DECK:
        return Data(name="search the deck" if do == Do.SEARCH else "replace Necromancy")
    if do <= Do.RECOVER or do >= FIRST_PRIVATE:
        verb = _VERBS.get(do) or (f"take seat {first}'s" if do == Do.BARTER_FOR else "play_second" if first else "play")
        return Data(name=f"{verb} {card_names()[second]}", card=card_names()[second], text=card_text(second))
    if do in (Do.REINFORCE, Do.WEAKEN, Do.HIRE, Do.BENCH):
        title = card_rows()[second].title
        return Data(name=f"bench {first + 1} {title}" if do == Do.BENCH else f"{_VERBS[do]} {title}", unit=title)
    if do in (Do.PORTAL, Do.STROLL):
        return Data(name=f"go to {FIELD_NAMES[value]}", field=FIELD_NAMES[value])
    if do == Do.GIVE:
        return Data(name=f"give {spoken(Resource(second).name)} to seat {first}")
    if do == Do.ROTATE:
        return Data(name=f"turn {value}", turn=value)
    return (
        Data(name=f"reveal {TILE_NAMES[value]}", tile=TILE_NAMES[value]) if do == Do.SURVEY else Data(name=_VERBS[do])
    )


def options(state: State, tables: Tables, scripts: Library) -> list[Data]:
    """Those of the pending question. Two dice may show the same, so repeats are numbered."""
    task, offer = state.agenda[state.depth - 1], Offer()
    questions.fill_offer(state, tables, task, offer)
    found = [option(scripts, Do(task.do), value) for value in list(offer.values)[: offer.count]]
    for index, one in enumerate(found):
        one["name"] += " #2" * any(earlier.name == one.name for earlier in found[:index])
    return found


def amounts(values: Sequence[int]) -> Data:
    return Data({resource.name.lower(): values[resource] for resource in Resource})


def purchase(state: State, tables: Tables, seat: int, action: int) -> Data:
    player = state.players[seat]
    if action < actions.RECRUIT:
        building = Building(action - actions.BUILD)
        return Data(building=building.name.lower(), cost=amounts(list(tables.factions[player.faction].costs[building])))
    slot, bill = action - actions.RECRUIT, town.Bill()
    card = town.next_card(player, tables, slot)
    town.price(state, tables, seat, slot, card, Price.FULL, bill)
    return Data(unit=card_rows()[card].title, cost=amounts(list(bill.cost)))


def turn_action(state: State, tables: Tables, action: int) -> Action:
    (kind, index), seat = actions.ACTIONS.split(action), state.turn
    if kind in ("step", "discover"):
        number = tables.map.neighbours[state.players[seat].field][index]
        place = Data(direction=DIRECTION_NAMES[index], field=FIELD_NAMES[number], tile=TILE_NAMES[number // SPOTS])
        return Action(action, kind, f"{kind} {place.field}", **place)
    if kind in ("build", "recruit"):
        bought = purchase(state, tables, seat, action)
        return Action(action, kind, f"{kind} {bought.get('building') or bought.unit}", **bought)
    if kind in ("play", "play_second"):
        return hero_view.hand_action(state.heroes[seat], action, action - actions.CARDS)
    return Action(action, kind, kind)


def _task_text(scripts: Library, do: Do, a: int, b: int) -> str:
    if do <= Do.EXPERIENCE:
        return f"{'gains' if a > 0 else 'loses'} {abs(a)} {'movement' if do == Do.MOVE else spoken(do.name)}"
    texts: dict[IntEnum, Callable[[], str]] = {
        Do.TOKEN: lambda: "gains an Empowered token",
        Do.UNIT: lambda: f"gains {'Stacked ' * b}{card_rows()[a].title}",
        Do.GAIN: lambda: f"gains {card_names()[a]}",
        Do.SETTLE: lambda: f"raises its {spoken(Resource(a).name)} income",
        Do.NOTE: lambda: f'notes down "{Keyword(a).name.capitalize()}"',
        Do.REOPEN_HUT: lambda: "may visit the old witch again",
        Do.DELIVER: lambda: "reports on the job, and shuffles all its cards",
        Do.RUN: lambda: f"comes to {script_title(scripts, a)}",
        Do.ENGAGE: lambda: f"attacks {_FOES[Foe(a)]}",
    }
    return texts[do]()


def describe_event(scripts: Library, kind: int, values: Sequence[int]) -> Data:
    if kind < News.TASK:
        return fight_events.describe_event(kind, values)
    news, (seat, a, b, c) = News(kind), values[:4]
    if news == News.ROUND:
        return Data(kind="game_round", text=f"Round {a} begins.", round=a)
    texts: dict[IntEnum, Callable[[], str]] = {
        News.TASK: lambda: _task_text(scripts, Do(a), b, c),
        News.ANSWER: lambda: f"chooses: {option(scripts, Do(a), c).name}",
        News.STEP: lambda: f"goes to {FIELD_NAMES[a]}",
        News.TILE: lambda: f"reveals tile {TILE_NAMES[a]}, which is {face_names()[b]}",
        News.BANK: lambda: f"places the {bank_title(list(bank_rows())[b])} on {FIELD_NAMES[a]}",
        News.DIE: lambda: f"rolls {scripts.labels[a]}",
        News.BET: lambda: f"rolls {a:+} and {b:+}, and {'wins' if c else 'loses'} the bet",
        News.BUILD: lambda: f"builds the {spoken(Building(a).name)}",
        News.RECRUIT: lambda: f"now has {card_rows()[a].title}",
        News.FLAG: lambda: f"marks the {spoken(Location(b).name)} on {FIELD_NAMES[a]}",
        News.LEVEL: lambda: f"reaches level {a}",
        News.QUICK: lambda: "wins a quick combat",
        News.FALL_BACK: lambda: "retreats",
        News.SURRENDER: lambda: "surrenders",
    }
    name = Do(a).name if news == News.TASK else news.name
    return Data(kind="movement" if name == "MOVE" else name.lower(), text=f"Seat {seat} {texts[news]()}.", seat=seat)
