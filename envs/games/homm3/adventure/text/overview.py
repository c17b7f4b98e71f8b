"""All that a seat may know of an adventure, as text."""

from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS
from meeplegym.envs.games.homm3.adventure.tables.tiles import SPOT_NAMES
from meeplegym.envs.games.homm3.adventure.text.questions import LEVEL_NUMERALS
from meeplegym.envs.games.homm3.combat.text import fight_text
from meeplegym.envs.games.homm3.heroes.text import hero_lines, pile_lines
from meeplegym.envs.kit import Data, counted, spoken

_SCENES = {
    "wheel": "the first Water Wheel",
    "post": "the first Trading Post",
    "old_witch": "the first Witch Hut",
    "young_witch": "the second Witch Hut",
}


def field_text(field: Data, floods: bool = False) -> str:
    notes = [f"guards {LEVEL_NUMERALS[field.guard]}"] * bool(field.guard) + ["used"] * field.used
    notes += [f"seat {field.owner}'s"] * (field.owner is not None) + [f"seat {seat}'s cube" for seat in field.cubes]
    notes += [f"yields {field.yields}"] * bool(field.yields) + ["sealed"] * field.sealed + ["edge"] * floods
    return spoken(field.bank or field.location) + f" ({', '.join(notes)})" * bool(notes)


def _tile_lines(data: Data) -> list[str]:
    lines = ["Tiles, with the q,r of their centres:"]
    for index, tile in enumerate(data.tiles):
        fields = data.fields[index * SPOTS : (index + 1) * SPOTS]
        told = [field_text(field, field.edge and bool(data.flood_rounds)) for field in fields]
        contents = "; ".join(f"{spot} {one}" for spot, one in zip(SPOT_NAMES, told, strict=True))
        if data.new_tile and data.new_tile.name == tile.name:
            contents = "unturned: " + "; ".join(
                f"{spot} {field_text(one)}" for spot, one in data.new_tile.fields.items()
            )
        lines.append(f"  {tile.name} ({tile.kind}, {fields[0].q},{fields[0].r}): {contents if tile.face else 'hidden'}")
    return lines


def _standing_lines(player: Data, you: bool) -> list[str]:
    means = ", ".join(f"{amount} {name} (+{player.income[name]})" for name, amount in player.resources.items())
    return [
        f"Seat {player.seat}{' (you)' * you}: {player.name} of {player.faction}, on {player.field}, level "
        f"{player.level} ({player.experience} experience), {player.moves} movement, "
        f"{counted(player.tokens, 'Empowered token')}, {counted(player.mines, 'mine')}",
        f"  {means}; {', '.join(map(spoken, player.buildings))}" + f" [{', '.join(player.marks)}]" * bool(player.marks),
        *(f"  {effect}" for effect in player.effects),
    ]


def _unit_lines(unit: Data) -> list[str]:
    return [f"    {unit.name} (worth {unit.worth}): {unit.text}"] + [f"      As a Few: {unit.few}"] * bool(unit.few)


def _player_lines(player: Data, you: bool) -> list[str]:
    head, *cards = hero_lines(player.hero)
    return [
        *_standing_lines(player, you),
        "  army:",
        *(line for unit in player.units for line in _unit_lines(unit)),
        f"  {head}",
        *(f"  {card}" for card in cards),
        *pile_lines(player.hero),
    ]


def _table_lines(data: Data) -> list[str]:
    piles = {deck: ", ".join(reversed(pile)) for deck, pile in data.discards.items() if pile}
    lines = [f"Shared discards of the {deck}, from the top: {cards}." for deck, cards in piles.items()]
    lines += [f"Story met so far: {', '.join(map(_SCENES.__getitem__, data.scenes_met))}."] * bool(data.scenes_met)
    lines += [f"Noted down: {', '.join(data.keywords)}."] * bool(data.keywords)
    lines += [f"The job's Artifact is {data.job_artifact}."] * bool(data.job_artifact)
    later = [f"  {purchase.name} | {purchase.detail}" for purchase in data.purchases if not purchase.allowed]
    return lines + ["Not for sale to you now:", *later] * (data.decision in ("turn", "prepare") and bool(later))


def adventure_text(data: Data, goal: str) -> str:
    notes = " The final round." * data.final_round + " The edges are flooded." * data.flood
    when = f"Round {data.round} of {data.rounds}" if data.round else f"Before round 1 of {data.rounds}"
    when += f", seat {data.turn}'s turn" * bool(data.round and len(data.players) > 1)
    lines = [f"{when}. {goal}: {data.progress.done} of {data.progress.needed}.{notes}"]
    if data.fight:
        lines.append(data.stakes)
    if data.decision in ("fight", "place_gate", "aim_tower"):
        lines += [line for player in data.players for line in _standing_lines(player, player.seat == data.seat)]
        return "\n".join([*lines, fight_text(Data(data.fight, prompt=data.prompt))])
    lines += _tile_lines(data)
    for player in data.players:
        lines += _player_lines(player, player.seat == data.seat)
    lines += _table_lines(data)
    if data.decision == "extend":
        lines.append(fight_text(data.fight))
    return "\n".join([*lines, data.prompt])
