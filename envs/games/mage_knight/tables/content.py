"""The data files, and what must hold between their rows."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from meeplegym.envs.games.mage_knight.tables.deck import MOST_CARDS, MOST_TREASURES, Effect, effects_left_out
from meeplegym.envs.games.mage_knight.tables.figures import (
    FACTIONS,
    HERO_FACTION,
    MOST_FIGURES,
    RECRUITS,
    Ability,
    title,
)
from meeplegym.envs.games.mage_knight.tables.rows import CardRow, FigureRow, TerrainRow, TreasureRow
from meeplegym.envs.kit import Content, Mistake, Pack, Pieces, Sheet

DATA = Path(__file__).parents[1] / "data"
MOST_HEROES, MOST_TROOPS = RECRUITS, RECRUITS // 2  # an alliance puts two factions on offer at once
DEAREST_CAPTAIN = 36  # five captains are bought with 180 gold

FIGURES = Sheet(
    "figures",
    FigureRow,
    key=("name",),
    about=f"The heroes and troops, with their dials. There are 1 to {MOST_HEROES} heroes, and each other faction has 1 "
    f"to {MOST_TROOPS} troops. Every hero at level 1, and one troop of each faction, costs {DEAREST_CAPTAIN} or less.",
    most=MOST_FIGURES,
    pieces=Pieces(costs=("points",), benefits=("range", "targets", "arc")),
    glossary={"Abilities": {title(ability.name): ability.text for ability in Ability}},
)
CARDS = Sheet(
    "cards",
    CardRow,
    key=("name",),
    about="The Conquest deck. The cards with the effect `level_up` are in it only with hero captains, and those with "
    "`baton_pass` only without. Likewise `lost_treasure` is in it only with chests, and `nightfall` only without.",
    most=MOST_CARDS,
    pieces=Pieces(),
    glossary={"Effects": {word: text.format(amount="N") for word, text in Effect.glossary().items()}},
)
TREASURES = Sheet(
    "treasures",
    TreasureRow,
    key=("name",),
    about="What a chest can hold. Each chest's contents are drawn afresh when it is opened.",
    most=MOST_TREASURES,
    pieces=Pieces(),
)
TERRAIN = Sheet("terrain", TerrainRow, key=("kind",), about="The terrain that is scattered over the map in set-up.")


def _figure_mistakes(pack: Pack) -> Iterator[Mistake]:
    for number, faction in enumerate(FACTIONS):
        rows = {key: row for key, row in pack[FIGURES].items() if row.faction == faction}
        most = MOST_HEROES if number == HERO_FACTION else MOST_TROOPS
        if not rows:
            yield Mistake(FIGURES, None, "faction", f"{faction} needs at least one figure")
            continue
        if len(rows) > most:
            message = (
                f"{faction} has {len(rows)} figures, and the {RECRUITS} recruit actions leave room for {most}: "
                f"remove {len(rows) - most} of them, or move some to another faction"
            )
            yield Mistake(FIGURES, list(rows)[most], "faction", message)
        for key in rows if number == HERO_FACTION else [min(rows, key=lambda key: rows[key].price)]:
            if (row := rows[key]).price > DEAREST_CAPTAIN:
                which = "at level 1" if row.is_hero else f"and is the cheapest of {faction}"
                message = f"it costs {row.price} {which}, but five captains leave only {DEAREST_CAPTAIN} gold for each"
                yield Mistake(FIGURES, key, "lower_levels" if row.lower_levels else "points", message)


def _treasure_mistakes(pack: Pack) -> Iterator[Mistake]:
    names: dict[int, str] = {}
    for key, row in pack[TREASURES].items():
        if (first := names.setdefault(row.value, row.name)) != row.name:
            message = f"{first} is worth {row.value} too, and a position names a treasure by its value"
            yield Mistake(TREASURES, key, "value", message)
    if not any(row.copies for row in pack[TREASURES].values()):
        yield Mistake(TREASURES, None, "copies", "a chest needs something to hold: give one row a copy")


def _mistakes(pack: Pack) -> Iterator[Mistake]:
    yield from _figure_mistakes(pack)
    yield from _treasure_mistakes(pack)
    effects = {row.does for row in pack[CARDS].values() if row.copies}
    if any(effects <= set(effects_left_out(*options)) for options in product((True, False), repeat=2)):
        yield Mistake(CARDS, None, "copies", "the deck needs a card whatever `hero_captains` and `chests` are")
    if not any(row.weight for row in pack[TERRAIN].values()):
        yield Mistake(TERRAIN, None, "weight", "one kind needs a weight; for a bare map, set the parameter terrain=0")


CONTENT = Content(DATA, [FIGURES, CARDS, TREASURES, TERRAIN], check=_mistakes)
