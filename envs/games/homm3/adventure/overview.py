"""All that a seat may know of an adventure, as data and as text."""

from meeplegym.envs.core.hexes import Hex
from meeplegym.envs.games.homm3.adventure import engine, goals, town, words
from meeplegym.envs.games.homm3.adventure.agenda import are_rivals, level_of, pending
from meeplegym.envs.games.homm3.adventure.geography import FIELD_NAMES, SPOT_NAMES, TILE_NAMES, TileKind, face_names
from meeplegym.envs.games.homm3.adventure.observation import side_of_seat
from meeplegym.envs.games.homm3.adventure.positions import names
from meeplegym.envs.games.homm3.adventure.scripts import Library
from meeplegym.envs.games.homm3.adventure.state import (
    FIRST_PRIVATE,
    FIRST_QUESTION,
    SPOTS,
    Building,
    Deck,
    Do,
    Ending,
    Field,
    Foe,
    Keyword,
    Location,
    Resource,
    State,
)
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat import text as fight_text
from meeplegym.envs.games.homm3.combat import view as fight_view
from meeplegym.envs.games.homm3.heroes import text as hero_text
from meeplegym.envs.games.homm3.heroes import view as hero_view
from meeplegym.envs.games.homm3.heroes.tables.cards import hero_rows
from meeplegym.envs.games.homm3.tables.units import FACTIONS, card_rows
from meeplegym.envs.kit import Data

LEVEL_NUMERALS = ("", "I", "II", "III", "IV", "V")


def _contents(field: Field) -> Data:
    return Data(
        location=Location(field.location).name.lower(),
        guard=field.guard,
        sealed=field.sealed,
        used=field.used,
        owner=field.owner - 1 if field.owner else None,
        cubes=[seat for seat in range(field.cubes.bit_length()) if field.cubes >> seat & 1],
        bank=names("bank")[field.bank] if field.bank else None,
        yields=names("yield")[field.yields] if field.yields else None,
    )


def _player(state: State, tables: Tables, seat: int, shown: bool) -> Data:
    player = state.players[seat]
    faction = FACTIONS[player.faction]
    return Data(
        seat=seat,
        faction=faction,
        name=next(row.name for row in hero_rows().values() if row.faction == faction),
        field=FIELD_NAMES[player.field],
        level=level_of(player),
        experience=player.experience,
        moves=player.moves,
        resources=words.amounts(list(player.resources)),
        income=words.amounts([town.income(player, resource, 0) for resource in Resource]),
        buildings=[building.name.lower() for building in Building if player.buildings[building]],
        army=["Stacked " * troop.stacked + card_rows()[troop.card].title for troop in player.army if troop.card],
        tokens=player.tokens,
        mines=goals.mines_of(state, tables, seat),
        marks=[mark for mark in ("built", "recruited", "studied", "flying", "strolls") if getattr(player, mark)],
        hero=hero_view.hero_data(state.heroes[seat], shown),
    )


def _decision(state: State, tables: Tables, scripts: Library, seat: int, fight: Data | None) -> Data:
    if state.ending != Ending.NONE:
        return Data(decision="over", prompt=f"The game is over: {words.spoken(Ending(state.ending).name)}.", options=[])
    if fight and engine.is_fighting(state):
        return Data(decision="fight", prompt=fight.prompt, options=[])
    if engine.debtor(state, tables) >= 0:
        return Data(decision="discard", prompt="Discard a card.", options=[])
    if pending(state) < FIRST_QUESTION:
        return Data(decision="turn", prompt=f"Seat {state.turn}'s turn.", options=[])
    task = state.agenda[state.depth - 1]
    secret = task.do >= FIRST_PRIVATE and task.seat != seat and tables.combat.secret_hands
    options = [] if secret else words.options(state, tables, scripts)
    return Data(decision=Do(task.do).name.lower(), prompt=words.prompt(scripts, task), options=options)


def _new_tile(state: State, tables: Tables) -> Data | None:
    if pending(state) != Do.ROTATE:
        return None
    tile = state.agenda[state.depth - 1].a
    fields = zip(SPOT_NAMES, tables.map.faces[state.tiles[tile].face].fields, strict=True)
    return Data(name=TILE_NAMES[tile], fields=Data({spot: _contents(field) for spot, field in fields}))


def overview(state: State, tables: Tables, scripts: Library, places: list[Hex], seat: int) -> Data:
    fight, secret = None, tables.combat.secret_hands
    if state.battle.foe != Foe.NONE:
        fight = fight_view.fight_data(state.combat, state.heroes, tables.combat, side_of_seat(state, tables, seat))
    done, needed = (
        (goals.mines_of(state, tables, seat), goals.MINES_TO_END)
        if are_rivals(tables)
        else goals.progress(state, tables)
    )
    return Data(
        seat=seat,
        round=state.round,
        rounds=tables.rounds,
        turn=state.turn,
        final_round=state.final_round,
        flood=bool(tables.flood_rounds >> state.round & 1),
        progress=Data(done=done, needed=needed),
        **_decision(state, tables, scripts, seat, fight),
        players=[_player(state, tables, other, other == seat or not secret) for other in range(tables.players)],
        tiles=[
            Data(name=name, kind=TileKind(site.kind).name.lower(), face=face_names()[tile.face] if tile.face else None)
            for name, site, tile in zip(TILE_NAMES[: len(places) // SPOTS], tables.map.sites, state.tiles, strict=False)
        ],
        fields=[
            Data(name=FIELD_NAMES[number], q=q, r=r, edge=tables.map.edge[number], **_contents(state.fields[number]))
            for number, (q, r) in enumerate(places)
        ],
        new_tile=_new_tile(state, tables),
        discards=Data({deck.name.lower(): hero_view.pile_names(state.decks[deck].discards) for deck in Deck}),
        keywords=[word.name.lower() for word in Keyword if word <= Keyword.JOB and state.story.keywords[word]],
        fight=fight,
    )


def field_text(field: Data) -> str:
    notes = [f"guards {LEVEL_NUMERALS[field.guard]}"] * bool(field.guard) + ["used"] * field.used
    notes += [f"seat {field.owner}'s"] * (field.owner is not None) + [f"cube {seat}" for seat in field.cubes]
    notes += [f"yields {field.yields}"] * bool(field.yields) + ["sealed"] * field.sealed
    return words.spoken(field.bank or field.location) + f" ({', '.join(notes)})" * bool(notes)


def _player_lines(player: Data, you: bool) -> list[str]:
    means = ", ".join(f"{amount} {name} (+{player.income[name]})" for name, amount in player.resources.items())
    head, *cards = hero_text.hero_lines(player.hero)
    return [
        f"Seat {player.seat}{' (you)' * you}: {player.name} of {player.faction}, on {player.field}, "
        f"level {player.level} ({player.experience} experience), {player.moves} movement, {player.tokens} tokens",
        f"  {means}; {', '.join(map(words.spoken, player.buildings))}"
        + f" [{', '.join(player.marks)}]" * bool(player.marks),
        f"  army: {', '.join(player.army)}",
        f"  {head}",
        *(f"  {card}" for card in cards),
    ]


def overview_text(data: Data, goal: str) -> str:
    notes = " The final round." * data.final_round + " The edges are flooded." * data.flood
    head = f"Round {data.round} of {data.rounds}. {goal}: {data.progress.done} of {data.progress.needed}.{notes}"
    if data.decision == "fight":
        return f"{head}\n{fight_text.fight_text(data.fight)}"
    lines = [head, "Tiles, with the axial q,r of their centres:"]
    for index, tile in enumerate(data.tiles):
        fields = data.fields[index * SPOTS : (index + 1) * SPOTS]
        turning = data.new_tile and data.new_tile.name == tile.name
        shown = data.new_tile.fields.values() if turning else fields
        contents = "; ".join(f"{spot} {field_text(field)}" for spot, field in zip(SPOT_NAMES, shown, strict=True))
        lines.append(f"  {tile.name} ({tile.kind}, {fields[0].q},{fields[0].r}): {contents if tile.face else 'hidden'}")
    for player in data.players:
        lines += _player_lines(player, player.seat == data.seat)
    lines += [f"Keywords: {', '.join(data.keywords)}."] * bool(data.keywords)
    lines += [
        f"  {option.card}: {option.text}" for option in data.options if "card" in option and data.decision != "hand"
    ]
    return "\n".join([*lines, *([fight_text.fight_text(data.fight)] if data.decision == "extend" else []), data.prompt])
