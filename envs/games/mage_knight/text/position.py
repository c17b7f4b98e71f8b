"""A position for a reader."""

from collections.abc import Iterator
from itertools import groupby

from meeplegym.envs.games.mage_knight.events import result_line
from meeplegym.envs.games.mage_knight.state import ARMY_LETTERS, Phase
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES, PLACES
from meeplegym.envs.games.mage_knight.tables.catalogue import Catalogue
from meeplegym.envs.games.mage_knight.tables.deck import Effect
from meeplegym.envs.games.mage_knight.tables.figures import title
from meeplegym.envs.games.mage_knight.text.rules import bonus_words
from meeplegym.envs.kit import Data, counted, hexes

DIAL = "life {life}, speed {speed}, attack {attack}, defense {defense}, damage {damage}, range {range}"
_TERRAIN_MARKS = {"hindering": "%%", "elevated": "^^", "shallow_water": "~", "deep_water": "~~~", "blocking": "###"}


def prompt(data: Data, content: Catalogue) -> str:
    pending = data.pending
    if data.phase == "over":
        return result_line(data.winners)
    if data.phase == "card" and content.cards_by_id[data.card].does == Effect.BATON_PASS:
        return (
            f"Choose who takes {pending.warrior}'s rank."
            if pending.warrior
            else "Choose a captain to hand on the rank."
        )
    named = {
        "site": pending.settlement is not None and data.settlements[pending.settlement].hex,
        "special": title(pending.special or "") + f", besides {pending.first_target}" * bool(pending.first_target),
        "recruit": pending.recruit and content.figures_by_id[pending.recruit].name,
    }
    return (Phase[data.phase.upper()].text or "Chance moves next.").format(**pending | named)


def card_line(data: Data, content: Catalogue) -> str:
    card = content.cards_by_id.get(data.card)
    return f"{card.name}: {card.text}" if card else ""


def _map(data: Data) -> list[str]:
    marks = {name: _TERRAIN_MARKS[kind] for name, kind in data.terrain.items()}
    marks |= {chest.hex: f"${chest.number}" for chest in data.chests}
    marks |= {settlement.hex: f"[{settlement.kind[0].upper()}]" for settlement in data.settlements}
    marks |= {warrior.hex: warrior.id for warrior in data.warriors if not warrior.captor}
    names = {place: HEX_NAMES[number] for number, place in PLACES.items()}
    lines = ["Map, with north at the top. Each row is labelled with its first hex, and the letters run on to the east:"]
    for r, in_row in groupby(hexes.within(data.radius), lambda place: place.r):
        row = [names[place] for place in in_row]
        lines.append(f"{row[0]:>4} {'  ' * abs(r)}{''.join(marks.get(name, '.').center(4) for name in row)}".rstrip())
    lines.append(
        "Key: . clear, [T] town, [F] fort, [C] castle, $1 chest 1, W1 a warrior, which hides what it stands on."
    )
    for kind, mark in _TERRAIN_MARKS.items():
        if places := [name for name, terrain in data.terrain.items() if terrain == kind]:
            lines.append(f"{mark} {title(kind).lower()}: {', '.join(sorted(places))}")
    return lines


def _readiness(warrior: Data) -> str:
    fatigue = f"fatigue {warrior.fatigue}" * (warrior.fatigue > 0)
    if warrior.ready:
        return fatigue and f"{fatigue} (would be pushed)"
    return ", ".join(filter(None, [fatigue, "has acted" if warrior.acted else "cannot act"]))


def warrior_line(warrior: Data, terrain: str | None = None) -> str:
    rank = f"level {warrior.level} captain" if warrior.level else "captain" * warrior.captain
    where = f"captive of {warrior.captor}" if warrior.captor else f"at {warrior.hex} facing {warrior.facing}"
    notes = [rank, where, terrain and f"on {title(terrain).lower()} terrain", DIAL.format(**warrior)]
    notes += [counted(warrior.wounds, "wound") * (warrior.wounds > 0), *map(title, warrior.abilities)]
    notes += ["protected" * warrior.protected, warrior.captive and f"captor of {warrior.captive}", _readiness(warrior)]
    return f"{warrior.id} {warrior.name} ({warrior.faction}, {warrior.points} points): {', '.join(filter(None, notes))}"


def _turn_lines(data: Data, content: Catalogue) -> Iterator[str]:
    stage = f"Round {data.round} of {data.rounds}" if data.round else "Set-up"
    yield f"You are seat {data.seat}, army {ARMY_LETTERS[data.seat]}. {stage}, seat {data.turn}'s turn."
    yield f"Seat {data.first_seat} starts each round."
    if data.round:
        yield f"Actions left: {data.actions}.{' Card drawn: ' * bool(data.card)}{card_line(data, content)}"
        left = [f"{content.cards_by_id[card].name} {copies}" for card, copies in data.deck.items() if copies]
        yield f"Cards left: {', '.join(left)}."
    if data.night:
        yield f"It is night, with no shots, until seat {(data.turn + data.night_turns) % len(data.players)}'s turn."


def chest_line(chest: Data) -> str:
    where = f"held by {chest.holder}" if chest.holder else f"at {chest.hex} facing {chest.facing}"
    inside = chest.contents
    contents = f"{inside.gold} gold, {bonus_words(inside.speed, inside.attack, inside.defense)}" if inside else "closed"
    return f"Chest {chest.number}, {where}: {contents}{' (declined)' * chest.declined}"


def position_text(data: Data, content: Catalogue) -> str:
    lines = [*_turn_lines(data, content), *_map(data)]
    for one in data.settlements:
        owner = "unheld" if one.holder is None else f"seat {one.holder}'s"
        token = ", with a Ghost Town token" * one.token
        lines.append(f"{one.kind.capitalize()} at {one.hex}: {one.faction}, {owner}{token}")
    lines += map(chest_line, data.chests)
    for player in data.players:
        standing = "out" if player.out else f"{player.gold} gold, settlements: {player.settlements}"
        lines.append(f"Seat {player.seat}: {standing}")
        own = [warrior for warrior in data.warriors if warrior.seat == player.seat]
        lines += [f"  {warrior_line(warrior, data.terrain.get(warrior.hex))}" for warrior in own]
    if data.pending.followers:
        lines.append(f"In the formation, behind its leader: {', '.join(data.pending.followers)}")
    return "\n".join([*lines, prompt(data, content)])
