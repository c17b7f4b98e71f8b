"""What an action on the map costs and does, in one line."""

from meeplegym.envs.games.homm3.adventure.rules import (
    army,
    dice,
    endings,
    locations,
    movement,
    siege,
    story,
    tiles,
    town,
)
from meeplegym.envs.games.homm3.adventure.rules.agenda import top
from meeplegym.envs.games.homm3.adventure.rules.battles import RANSOM, SURRENDER_PRICE, TOWN_DEFENCE
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.state.records import Field, State, Story
from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import (
    NO_OWNER,
    SIDES,
    SPOTS,
    Building,
    Foe,
    Location,
    Price,
    Structure,
)
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import FIELD_NAMES, TILE_NAMES, TileKind
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.adventure.tables.tiles import SPOT_NAMES
from meeplegym.envs.games.homm3.adventure.text import effects
from meeplegym.envs.games.homm3.adventure.text.questions import LEVEL_NUMERALS
from meeplegym.envs.games.homm3.bank.tables import bank_rows
from meeplegym.envs.games.homm3.combat.rules.walls import FIRST_WALL
from meeplegym.envs.games.homm3.combat.state import NOBODY, SPACE_NAMES, Combat
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import HAND_LIMITS, card_names
from meeplegym.envs.games.homm3.heroes.view import way_detail
from meeplegym.envs.games.homm3.tables.units import NO_CARD
from meeplegym.envs.kit import DIRECTION_NAMES, pack_of, record_from, spoken

SURRENDER = f"pay the enemy {SURRENDER_PRICE} gold, and go home with the units that you have left"
_FIXED = {
    "barter": "give an adjacent ally a Spell or an Artifact, and take one of theirs",
    "morale_draw": "spend your morale to draw a card",
    "morale_exchange": "spend your morale to discard any cards and draw as many",
}
_PASSES = {
    Do.SEARCH: "take no card",
    Do.KEEP_CARD: "discard it",
    Do.PLACE_BANK: "leave the field blocked",
    Do.EXTEND: "retreat; your losses stay, and the guards are drawn afresh next time",
    Do.DEFEND_TOWN: "the enemy takes it without a fight",
    Do.GIVE: "give no more",
    Do.STROLL: "stay here",
    Do.PREPARE: "begin the fight",
}


def _contents(tables: Tables, field: Field) -> str:
    return spoken(list(bank_rows(pack_of(tables)))[field.bank - 1] if field.bank else Location(field.location).name)


def visit(state: State, tables: Tables, seat: int, number: int) -> str:
    """What the hero gets from a field, once nobody defends it."""
    field, island = state.fields[number], tables.scenario == Scenario.ISLAND
    location = Location(field.location)
    if movement.is_quiet(field, tables, seat):
        return "nothing happens"
    if location == Location.BANK:
        token = ", +1 Empowered token" * (tables.scenario != Scenario.BREAKOUT)
        return effects.script_text(tables, tables.rewards[field.bank - 1]) + token
    if field.owner != NO_OWNER:
        gain = f", and its {effects.INCOMES[locations.yield_of(field)]} income" if endings.is_mine(field) else ""
        return f"take it from seat {field.owner - 1}{gain}"
    if endings.is_mine(field) and not locations.pays_at_once(state, tables, number, True):
        return f"{effects.INCOMES[locations.yield_of(field)]} income, but nothing during the flood"
    paragraph = story.paragraph_for(record_from(Story, state.story), location, number) if island else 0
    if paragraph and not tables.scripts.scripts[tables.paragraphs[paragraph]].choices:
        return effects.script_text(tables, tables.paragraphs[paragraph])
    return f"paragraph {paragraph} of the story" if paragraph else effects.location_text(tables, location)


def _obstacle(state: State, tables: Tables, seat: int, number: int) -> str:
    field, level = state.fields[number], level_of(state.players[seat])
    walls = " behind Walls and a Tower" * (are_rivals(tables) and siege.is_fortified(state, tables, 1 - seat, number))
    if movement.occupant(state, tables, seat, number) != NOBODY:
        return f"fight the enemy hero{walls}, then "
    if are_rivals(tables) and movement.is_home(field, 1 - seat):
        return f"fight its owner's units{walls} if it pays {TOWN_DEFENCE} gold, then "
    if field.location == Location.BANK and not field.used:
        return "fight its four guards to the end, then "
    if field.guard < level:
        return "its guards give way, " * (field.guard > 0)
    guards = f"guards {LEVEL_NUMERALS[field.guard]} ({effects.guards_text(tables, field.guard)})"
    return f"fight {guards} for {1 if field.guard == level else 2} experience, then "


def _entering(state: State, tables: Tables, seat: int, number: int) -> str:
    return _obstacle(state, tables, seat, number) + visit(state, tables, seat, number)


def step(state: State, tables: Tables, side: int) -> str:
    seat, player = state.turn, state.players[state.turn]
    number = tables.map.neighbours[player.field][side]
    field, there = state.fields[number], _entering(state, tables, seat, number)
    if player.flying or not movement.may_stop(state, tables, seat, number):
        there = "you only cross it"
    elif field.location == state.fields[player.footing].location == Location.STABLES:
        there = "nothing happens"
    return f"1 movement, {DIRECTION_NAMES[side]} to {_contents(tables, field)}: {there}"


def discover(state: State, tables: Tables, side: int) -> str:
    tile = tables.map.neighbours[state.players[state.turn].field][side] // SPOTS
    kind = TileKind(tables.map.sites[tile].kind).name.capitalize()
    return f"1 movement: reveal the {kind} tile {TILE_NAMES[tile]}, to the {DIRECTION_NAMES[side]}, and stay here"


def build(state: State, tables: Tables, seat: int, building: Building) -> str:
    faction = state.players[seat].faction
    price = effects.price_text(tables.factions[faction].costs[building])
    return f"{price}: {effects.building_text(tables, faction, building)}"


def buy(state: State, tables: Tables, seat: int, slot: int, card: int, rate: Price = Price.FULL) -> str:
    gold, valuables = army.price(state, tables, seat, slot, card, rate)
    return f"{effects.price_text((gold, 0, valuables))}: {effects.unit_text(tables, card)}"


def study(state: State, tables: Tables, seat: int) -> str:
    player = state.players[seat]
    return f"{town.spell_price(player, tables)} gold: Search ({max(player.wisdom, town.GUILD_SEARCH)}) the Spells"


def assault(combat: Combat, tables: Tables, option: int) -> tuple[str, str]:
    """The name and the detail of an attack on a Wall, the Gate or the Tower."""
    structure = Structure(siege.structure_of(combat, option))
    if structure != Structure.TOWER:
        last = combat.siege.walls == 1 << option and combat.siege.tower_hp > 0
        told = "ends the activation" + "; the Arrow Tower falls with it" * last
        return f"destroy {structure.name.lower()} {SPACE_NAMES[FIRST_WALL + option]}", told
    if siege.demolishes(combat, tables, structure):
        return "destroy tower", "ends the activation"
    damages = "/".join(str(siege.tower_damage(combat, tables.combat, die)) for die in (-1, 0, 1))
    return "shoot tower", f"deals {damages} on a die of -1/0/+1, of its {combat.siege.tower_hp} HP"


def plain(state: State, tables: Tables, kind: str) -> str:
    """For an action of the turn that names nothing."""
    seat, player = state.turn, state.players[state.turn]
    if kind == "study":
        return study(state, tables, seat)
    if kind == "visit":
        cost = "1 movement" if player.field == player.footing else "land here"
        return f"{cost}: {_entering(state, tables, seat, player.field)}"
    if kind == "end_turn":
        parts = [f"{player.moves} movement goes unspent"] * (player.moves > 0)
        parts += [f"you go back to {FIELD_NAMES[player.footing]}"] * (player.field != player.footing)
        return "; ".join(parts + ["you discard your hand"] * state.heroes[seat].despairing)
    return _FIXED[kind]


def _rotation(state: State, tables: Tables, task: Task, turn: int) -> str:
    face, here = tables.map.faces[state.tiles[task.tile].face], state.players[task.seat].field
    ring = []
    for spot in range(1, SPOTS):
        field = face.fields[tiles.turned(spot, SIDES - turn)]
        guards = f" {LEVEL_NUMERALS[field.guard]}" * bool(field.guard)
        adjacent = " (next to you)" * (task.tile * SPOTS + spot in list(tables.map.neighbours[here]))
        ring.append(f"{SPOT_NAMES[spot]} {_contents(tables, field)}{guards}{adjacent}")
    return ", ".join(ring)


def _card(tables: Tables, task: Task, choice: Choice) -> str:
    if task.do == Do.PLAY_NOW:
        return way_detail(card_names(pack_of(tables))[choice.card], choice.way, pack_of(tables))
    return "1 Empowered token: " * (task.do == Do.EMPOWER) + effects.hand_card_text(tables, choice.card)


def _unit(state: State, tables: Tables, task: Task, card: int) -> str:
    player, few = state.players[task.seat], tables.combat.units.cards[card].few
    if task.do == Do.REINFORCE:
        return buy(state, tables, task.seat, army.slot_of(player, few), card, Price(task.price))
    if task.do == Do.HIRE:
        return buy(state, tables, task.seat, army.slot_of(player, NO_CARD), card)
    return f"it becomes {effects.unit_text(tables, few)}" if task.do == Do.WEAKEN else effects.unit_text(tables, card)


def option(state: State, tables: Tables, choice: Choice) -> str:
    """Of the pending question. Empty where the name says it all."""
    task = top(state)
    if choice.more:
        return "see the next page, with no way back"
    if choice.reroll:
        lucky = dice.has_expert_luck(state, task, choice.reroll) or dice.has_basic_luck(state, tables, task)
        face = effects.script_text(tables, task.first if choice.reroll == 1 else task.second)
        return f"spend your {'Luck' if lucky else 'morale'} to roll again in place of: {face}"
    if choice.script:
        return effects.script_text(tables, choice.script)
    if choice.card:
        return _card(tables, task, choice)
    if choice.unit:
        return _unit(state, tables, task, choice.unit)
    if task.do == Do.ROTATE:
        return _rotation(state, tables, task, choice.turn)
    return {
        Do.SEARCH: f"see {task.cards} of its cards, and keep one",
        Do.KEEP_CARD: "only Necropolis can play it: discard it, and see another card",
        Do.PLACE_BANK: "a random bank of this tile's kind replaces the blocked field",
        Do.SURVEY: f"a {TileKind(tables.map.sites[choice.tile].kind).name.capitalize()} tile, for no movement",
        Do.PORTAL: f"your {_contents(tables, state.fields[choice.field])}",
        Do.STROLL: f"{_contents(tables, state.fields[choice.field])}: nothing happens",
        Do.PLACE_GATE: "your units may cross it, and the attacker's may not",
        Do.EXTEND: f"1 of your {state.players[task.seat].moves} movement: one more round",
        Do.DEFEND_TOWN: f"{TOWN_DEFENCE} gold: your units fight for it, without your hero's cards",
    }.get(Do(task.do), "")


def passing(state: State, tables: Tables) -> str:
    task = top(state)
    if task.do == Do.HAND:
        limit = HAND_LIMITS[level_of(state.players[task.seat])]
        return (
            f"keep the rest, and draw {limit - piles.size(state.heroes[task.seat].hand)} to reach your limit of {limit}"
        )
    if task.do == Do.EMPOWER:
        return f"gain {card_names(pack_of(tables))[task.card]}: {effects.hand_card_text(tables, task.card)}"
    return f"draw {task.amount}" if task.do == Do.EXCHANGE else _PASSES.get(Do(task.do), "decline")


def stakes(state: State, tables: Tables) -> str:
    """Of the fight under way."""
    seat = state.combat.attacker_seat
    player = state.players[seat]
    where = f"Seat {seat} attacks {FIELD_NAMES[player.field]} ({_contents(tables, state.fields[player.field])})"
    told = f"{where}. If it wins: {visit(state, tables, seat, player.field)}."
    told += f" Each further round costs 1 of its {player.moves} movement." * (state.battle.foe == Foe.GUARDS)
    if hp := state.combat.siege.tower_hp:
        told += (
            f" The Arrow Tower has {hp} HP" + ", and has shot in this round" * state.combat.siege.tower_activated + "."
        )
    return told + f" The loser pays {RANSOM} gold, loses morale and goes home." * (state.battle.foe == Foe.HERO)
