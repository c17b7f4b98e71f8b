"""The data files that a pack can change, and how their rows must fit together."""

from collections.abc import Iterator
from pathlib import Path

from meeplegym.envs.games.battlelore.state import LEADERLESS_COMMAND, MOST_CARDS, MOST_LEVEL, SCOUTED, SIDES, TACTICS
from meeplegym.envs.games.battlelore.tables.cards import EFFECT_GLOSSARY, MOMENT_GLOSSARY, Card
from meeplegym.envs.games.battlelore.tables.commands import GROUPS, STYLES, CommandRow, with_mirrors
from meeplegym.envs.games.battlelore.tables.figures import ENTERING, OPEN, WEAPONS, TerrainRow, UnitRow
from meeplegym.envs.games.battlelore.tables.records import MOST_KINDS, MOST_TERRAINS
from meeplegym.envs.games.battlelore.tables.scenarios import SCENARIO_VERSION, Scenario
from meeplegym.envs.kit import Content, Entries, Folder, Mistake, Pack, Pieces, Sheet, per_pack

DATA = Path(__file__).parents[1] / "data"
FEWEST_COMMANDS = SIDES * (LEADERLESS_COMMAND + MOST_LEVEL) + SCOUTED - 1  # two full hands, one of them scouting

UNITS = Sheet(
    "units",
    UnitRow,
    key=("name",),
    about="A kind of unit. It takes the field when a scenario places it.",
    most=MOST_KINDS,
    pieces=Pieces(),
    glossary={"Weapons": WEAPONS},
)
TERRAIN = Sheet(
    "terrain",
    TerrainRow,
    key=("name",),
    about=f"A kind of hex. Those that a scenario does not list are `{OPEN}`.",
    most=MOST_TERRAINS,
    glossary={"Entering": ENTERING},
)
COMMAND_CARDS = Sheet(
    "commands",
    CommandRow,
    key=("name",),
    about=f"A command card. The deck needs {FEWEST_COMMANDS} cards or more, counting copies.",
    most=MOST_CARDS // 2,  # each may need its mirror image
    pieces=Pieces(),
    glossary={"Sortings": {name: ", ".join(groups) for name, groups in GROUPS.items()}, "Styles": STYLES},
)
TACTICAL_CARDS = Entries(
    "tactics",
    Card,
    about=f"A tactical card. Each general can have up to {TACTICS} different ones.",
    most=MOST_CARDS,
    pieces=Pieces(costs=("cost",), cosmetic=("copies",)),
    glossary={"Moments": MOMENT_GLOSSARY, "Effects": EFFECT_GLOSSARY},
)
SCENARIOS = Folder(
    "scenarios",
    Scenario,
    about="A battlefield and its armies. Play it with `scenario=NAME`.",
    most=200,
    version=SCENARIO_VERSION,
)


def _terrain_mistakes(pack: Pack) -> Iterator[Mistake]:
    rows, symbols = pack[TERRAIN], dict[str, str]()
    if OPEN not in rows or rows[OPEN].entering == "impassable":
        yield Mistake(TERRAIN, OPEN, None, f"{OPEN!r} is every hex that a scenario omits, so units must enter it")
    for name, row in rows.items():
        if symbols.setdefault(row.symbol, name) != name:
            yield Mistake(TERRAIN, name, "symbol", f"{row.symbol!r} is already the symbol of {symbols[row.symbol]!r}")


def _card_mistakes(pack: Pack) -> Iterator[Mistake]:
    rows = list(pack[COMMAND_CARDS].values())
    if (copies := sum(row.copies for row in rows)) < FEWEST_COMMANDS:
        yield Mistake(COMMAND_CARDS, None, "copies", f"the deck has {copies} cards, and hands need {FEWEST_COMMANDS}")
    # A fresh state's latest command is the first card, so that one must have nothing to repeat.
    for row in rows:
        if row.style == "counter" != rows[0].style:
            message = "a counter needs the first card, 'counter_attack', to be one too. Keep that, even with 0 copies"
            yield Mistake(COMMAND_CARDS, row.name, "style", message)
    leaders: list[str] = [card.leader for card in pack[TACTICAL_CARDS].values()]
    if not leaders:
        yield Mistake(TACTICAL_CARDS, None, None, "it needs one card at least, which may have 0 copies")
    # Before a battle, all of a general's cards can be on offer for removal at once.
    for general in GROUPS["branch"]:
        if (extra := leaders.count(general) - TACTICS) > 0:
            message = f"a general has at most {TACTICS} different cards: take out {extra} of the {general}'s"
            yield Mistake(TACTICAL_CARDS, None, "leader", message)


def _mistakes(pack: Pack) -> Iterator[Mistake]:
    yield from _terrain_mistakes(pack)
    yield from _card_mistakes(pack)
    for name, scenario in pack[SCENARIOS].items():
        for column, message in scenario.mistakes(pack[UNITS], pack[TERRAIN]):
            yield Mistake(SCENARIOS, name, column, message)


CONTENT = Content(DATA, [UNITS, TERRAIN, COMMAND_CARDS, TACTICAL_CARDS, SCENARIOS], check=_mistakes)


@per_pack
def commands(pack: Pack) -> dict[str, CommandRow]:
    return with_mirrors(pack[COMMAND_CARDS])
