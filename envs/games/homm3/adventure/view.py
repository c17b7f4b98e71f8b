"""All that a seat may know of an adventure, and its legal actions, as data."""

from collections.abc import Iterable

from meeplegym.envs.games.homm3.adventure import actions, details
from meeplegym.envs.games.homm3.adventure.rules import army, endings, flow, movement, questions, town
from meeplegym.envs.games.homm3.adventure.rules.agenda import pending, top
from meeplegym.envs.games.homm3.adventure.rules.battles import side_of_seat
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.state.records import Field, Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import FIRST_PRIVATE, FIRST_QUESTION, Choice, Do, Offer
from meeplegym.envs.games.homm3.adventure.state.terms import (
    SPOTS,
    Building,
    Deck,
    Ending,
    Foe,
    Keyword,
    Location,
    Price,
    Resource,
)
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import DIRECTION_NAMES, FIELD_NAMES, TILE_NAMES, TileKind
from meeplegym.envs.games.homm3.adventure.tables.tiles import SPOT_NAMES, face_names
from meeplegym.envs.games.homm3.adventure.text import effects
from meeplegym.envs.games.homm3.adventure.text.names import names
from meeplegym.envs.games.homm3.adventure.text.questions import choice_name, prompt, unit_title
from meeplegym.envs.games.homm3.combat import view as fight_view
from meeplegym.envs.games.homm3.combat.actions import PASS
from meeplegym.envs.games.homm3.combat.rules.walls import gate, walled
from meeplegym.envs.games.homm3.combat.state import NOBODY, SPACE_NAMES, Combat
from meeplegym.envs.games.homm3.heroes import view as hero_view
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, card_text, hero_rows
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.games.homm3.tables.units import NO_CARD, UNITS_PER_FACTION
from meeplegym.envs.kit import Action, Data, Hex, Map, Pack, Spaces, holds, members, pack_of, spoken

_RESOURCES = [resource.name.lower() for resource in Resource]
_LOCATIONS = {int(location): location.name.lower() for location in Location}


def _amounts(values: Iterable[int]) -> Data:
    return Data(zip(_RESOURCES, values, strict=True))


def _option(state: State, tables: Tables, question: Do, choice: Choice, name: str) -> Data:
    """An option's `name`, and what it is about."""
    pack, option = pack_of(tables), Data(name=name)
    detail = details.option(state, tables, choice)
    if detail.removeprefix("+") not in ("", option.name):
        option.update(detail=detail)
    if choice.script:
        option.update(gains=_amounts(tables.scripts.scripts[choice.script].gains))
    elif choice.card:
        option.update(card=card_names(pack)[choice.card], text=card_text(choice.card, pack))
    elif choice.unit:
        option.update(unit=unit_title(choice.unit, pack))
    elif question in (Do.PORTAL, Do.STROLL):
        option.update(field=FIELD_NAMES[choice.field])
    elif question == Do.ROTATE:
        option.update(turn=choice.turn)
    elif question == Do.SURVEY:
        option.update(tile=TILE_NAMES[choice.tile])
    return option


def _options(state: State, tables: Tables, wanted: slice = slice(None)) -> list[Data]:
    """Those of the pending question. Two dice may show the same, so repeats are numbered."""
    task, offer = top(state), Offer()
    questions.fill_offer(state, tables, task, offer)
    question, choices = Do(task.do), list(offer.choices)[: offer.count]
    titles = [choice_name(question, choice, pack_of(tables)) for choice in choices]
    found = []
    for at in range(len(titles))[wanted]:
        option, repeat = _option(state, tables, question, choices[at], titles[at]), titles[: at + 1].count(titles[at])
        option["name"] += f" #{repeat}" * (repeat > 1)
        found.append(option)
    return found


def _purchase(state: State, tables: Tables, seat: int, kind: str, index: int) -> Data:
    """The `name` and the arguments of a `build` or a `recruit`."""
    player = state.players[seat]
    if kind == "build":
        building, cost = Building(index).name.lower(), _amounts(tables.factions[player.faction].costs[index])
        detail = details.build(state, tables, seat, Building(index))
        return Data(name=f"build {building}", building=building, cost=cost, detail=detail)
    card = army.next_card(player, tables, index)
    unit, (gold, valuables) = (
        unit_title(card, pack_of(tables)),
        army.price(state, tables, seat, index, card, Price.FULL),
    )
    detail = details.buy(state, tables, seat, index, card)
    return Data(name=f"recruit {unit}", unit=unit, cost=_amounts((gold, 0, valuables)), detail=detail)


def _purchases(state: State, tables: Tables, seat: int) -> list[Data]:
    """Every building and unit that the seat could still buy, with its action's `id` and whether it is `allowed`."""
    player, found = state.players[seat], []
    for building in (building for building in Building if not player.buildings[building]):
        allowed, bought = town.may_build(player, tables, building), _purchase(state, tables, seat, "build", building)
        found.append(Data(id=actions.BUILD + building, allowed=allowed, **bought))
    for slot in (slot for slot in range(UNITS_PER_FACTION) if army.next_card(player, tables, slot) != NO_CARD):
        allowed, bought = army.may_recruit(state, tables, seat, slot), _purchase(state, tables, seat, "recruit", slot)
        found.append(Data(id=actions.RECRUIT + slot, allowed=allowed, **bought))
    return found


def _action(action: int, kind: str, name: str, **arguments: object) -> Action:
    """An empty `detail` is left out."""
    return Action(action, kind, name, **{key: value for key, value in arguments.items() if value != ""})


def _turn_action(state: State, tables: Tables, action: int) -> Action:
    kind, index = actions.ACTIONS.split(action)
    if kind in ("step", "discover"):
        number = tables.map.neighbours[state.players[state.turn].field][index]
        place = Data(direction=DIRECTION_NAMES[index], field=FIELD_NAMES[number], tile=TILE_NAMES[number // SPOTS])
        detail = (details.step if kind == "step" else details.discover)(state, tables, index)
        return _action(action, kind, f"{kind} {place.field}", **place, detail=detail)
    if kind in ("build", "recruit"):
        return _action(action, kind, **_purchase(state, tables, state.turn, kind, index))
    if kind in ("play", "play_second"):
        return hero_view.hand_action(state.heroes[state.turn], action, action - actions.CARDS, None, pack_of(tables))
    return _action(action, kind, kind, detail=details.plain(state, tables, kind))


def describe_action(state: State, tables: Tables, action: int) -> Action:
    debtor = flow.debtor(state, tables)
    if action == actions.SURRENDER:
        return _action(action, "surrender", "surrender", detail=details.SURRENDER)
    if flow.is_fighting(state) and action >= actions.CHOOSE:
        name, detail = details.assault(state.combat, tables, action - actions.CHOOSE)
        return _action(action, "choose", name, detail=detail)
    if flow.is_fighting(state):
        return fight_view.describe_action(state.combat, state.heroes, tables.combat, actions.CARDS, action)
    if debtor != NOBODY:
        return hero_view.hand_action(state.heroes[debtor], action, action - actions.CARDS, "discard", pack_of(tables))
    if state.depth == 0:
        return _turn_action(state, tables, action)
    if action == PASS:
        return _action(action, "pass", "pass", detail=details.passing(state, tables))
    if action == actions.STUDY:
        return _action(action, "study", "study", detail=details.study(state, tables, top(state).seat))
    if action < actions.CHOOSE:
        kind, index = actions.ACTIONS.split(action)
        return _action(action, kind, **_purchase(state, tables, top(state).seat, kind, index))
    at = action - actions.CHOOSE
    return _action(action, "choose", **_options(state, tables, slice(at, at + 1))[0])


def _contents(field: Field, pack: Pack) -> Data:
    return Data(
        location=_LOCATIONS[field.location],
        guard=field.guard,
        sealed=field.sealed,
        used=field.used,
        owner=field.owner - 1 if field.owner else None,
        cubes=list(members(field.cubes)),
        bank=names("bank", pack)[field.bank] if field.bank else None,
        yields=names("yield", pack)[field.yields] if field.yields else None,
    )


def _lasting_effects(player: Player, hero: Hero) -> list[str]:
    in_force = {
        f"the next unit costs {player.discount} gold less": player.discount,
        f"this turn's study is cheaper, and Searches {player.wisdom}": player.wisdom,
        "Luck may reroll a treasure die": player.treasure_luck,
        "Luck may reroll a resource die": player.resource_luck,
        "Luck may reroll each die once": hero.lucky,
        "may take a free step as the turn ends": player.strolls,
        "discards the hand as the turn ends": hero.despairing,
        f"rounds ended without a home: {player.homeless_rounds}, and loses at 4": player.homeless_rounds,
    }
    return [effect for effect, applies in in_force.items() if applies]


def _army_unit(tables: Tables, card: int, stacked: bool) -> Data:
    printed = tables.combat.units.cards[card]
    return Data(
        name="Stacked " * stacked + unit_title(card, pack_of(tables)),
        text=effects.unit_text(tables, card),
        worth=printed.worth,
        few=effects.unit_text(tables, printed.few) if printed.few else None,
    )


def _player(state: State, tables: Tables, seat: int, shown: bool) -> Data:
    player = state.players[seat]
    faction, pack = FACTIONS[player.faction], pack_of(tables)
    units = [_army_unit(tables, troop.card, troop.stacked) for troop in player.army if troop.card]
    return Data(
        seat=seat,
        faction=faction,
        name=[row.name for row in hero_rows(pack).values() if row.faction == faction][-1],
        field=FIELD_NAMES[player.field],
        level=level_of(player),
        experience=player.experience,
        moves=player.moves,
        resources=_amounts(player.resources),
        income=_amounts([town.income(player, resource, 0) for resource in Resource]),
        buildings=[building.name.lower() for building in Building if player.buildings[building]],
        army=[unit.name for unit in units],
        units=units,
        tokens=player.tokens,
        mines=endings.mines_of(state, tables, seat),
        marks=[mark for mark in ("built", "recruited", "studied", "flying", "strolls") if getattr(player, mark)],
        effects=_lasting_effects(player, state.heroes[seat]),
        hero=hero_view.hero_data(state.heroes[seat], shown, pack),
    )


def _decision(state: State, tables: Tables, seat: int, fight: Data | None) -> Data:
    if state.ending != Ending.NONE:
        return Data(decision="over", prompt=f"The game is over: {spoken(Ending(state.ending).name)}.", options=[])
    if fight and flow.is_fighting(state):
        return Data(decision="fight", prompt=fight.prompt, options=[])
    if flow.debtor(state, tables) >= 0:
        return Data(decision="discard", prompt="Discard a card.", options=[])
    if pending(state) < FIRST_QUESTION:
        return Data(decision="turn", prompt=f"Seat {state.turn}'s turn.", options=[])
    task = top(state)
    secret = task.do >= FIRST_PRIVATE and task.seat != seat and tables.combat.secret_hands
    options = [] if secret else _options(state, tables)
    return Data(decision=Do(task.do).name.lower(), prompt=prompt(task, pack_of(tables)), options=options)


def _new_tile(state: State, tables: Tables) -> Data | None:
    if pending(state) != Do.ROTATE:
        return None
    tile = top(state).tile
    fields = zip(SPOT_NAMES, tables.map.faces[state.tiles[tile].face].fields, strict=True)
    return Data(name=TILE_NAMES[tile], fields=Data({spot: _contents(field, pack_of(tables)) for spot, field in fields}))


def _defences(combat: Combat) -> Data:
    walls = {SPACE_NAMES[space]: "gate" if holds(gate(combat), space) else "wall" for space in members(walled(combat))}
    return Data(walls=Data(walls), tower_hp=combat.siege.tower_hp)


def adventure_map(state: State, tables: Tables, spaces: Spaces, seat: int) -> Map:
    """In a fight, its board. Or else paths are on foot, and end at a rival or at the edge of a hidden tile."""
    if flow.is_fighting(state):
        return fight_view.fight_map(state.combat)
    ends = {number for number, field in enumerate(state.fields) if field.location == Location.UNKNOWN}
    rivals = {state.players[1 - seat].field} if are_rivals(tables) else set()

    def steps(name: str) -> list[str]:
        start = FIELD_NAMES.index(name)
        around = tables.map.neighbours[start]
        return [FIELD_NAMES[end] for end in around if end in ends or movement.is_open(state, tables, start, end)]

    return Map(spaces, ["field", "name"], blocked={FIELD_NAMES[number] for number in ends | rivals}, steps=steps)


def adventure_data(state: State, tables: Tables, places: list[Hex], seat: int) -> Data:
    fight, secret, pack = None, tables.combat.secret_hands, pack_of(tables)
    if state.battle.foe != Foe.NONE:
        fight = fight_view.fight_data(state.combat, state.heroes, tables.combat, side_of_seat(state, tables, seat))
        fight.update(_defences(state.combat))
    done, needed = (
        (endings.mines_of(state, tables, seat), tables.mines_to_end)
        if are_rivals(tables)
        else endings.progress(state, tables)
    )
    return Data(
        seat=seat,
        round=state.round,
        rounds=tables.rounds,
        turn=state.turn,
        final_round=state.final_round,
        flood=bool(tables.flood_rounds >> state.round & 1),
        flood_rounds=list(members(tables.flood_rounds)),
        progress=Data(done=done, needed=needed),
        **_decision(state, tables, seat, fight),
        players=[_player(state, tables, other, other == seat or not secret) for other in range(tables.players)],
        tiles=[
            Data(
                name=name,
                kind=TileKind(site.kind).name.lower(),
                face=face_names(pack)[tile.face] if tile.face else None,
            )
            for name, site, tile in zip(TILE_NAMES[: len(places) // SPOTS], tables.map.sites, state.tiles, strict=False)
        ],
        fields=[
            Data(
                name=FIELD_NAMES[number],
                q=q,
                r=r,
                edge=tables.map.edge[number],
                **_contents(state.fields[number], pack),
            )
            for number, (q, r) in enumerate(places)
        ],
        new_tile=_new_tile(state, tables),
        discards=Data({deck.name.lower(): hero_view.pile_names(state.decks[deck].discards, pack) for deck in Deck}),
        keywords=[word.name.lower() for word in Keyword if word <= Keyword.JOB and state.story.keywords[word]],
        scenes_met=[word.name.lower() for word in Keyword if word > Keyword.JOB and state.story.keywords[word]],
        job_artifact=card_names(pack)[state.story.artifact] if state.story.artifact else None,
        purchases=_purchases(state, tables, seat),
        fight=fight,
        stakes=details.stakes(state, tables) if fight else None,
    )
