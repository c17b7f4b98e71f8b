"""All of the scenarios' data files, and the mistakes that span their rows."""

from collections.abc import Iterator

from meeplegym.envs.games.homm3.adventure.state.records import NEUTRAL_DECK, SHARED_DECK
from meeplegym.envs.games.homm3.adventure.state.terms import Deck
from meeplegym.envs.games.homm3.adventure.tables.maps import MAPS, SCENARIOS, map_mistakes, scenario_mistakes
from meeplegym.envs.games.homm3.adventure.tables.script_checks import script_mistakes
from meeplegym.envs.games.homm3.adventure.tables.scripts import SCRIPTS, STORY
from meeplegym.envs.games.homm3.adventure.tables.tiles import TILES
from meeplegym.envs.games.homm3.adventure.tables.towns import BUILDINGS, town_mistakes
from meeplegym.envs.games.homm3.bank.tables import BANK_TABLES, bank_mistakes
from meeplegym.envs.games.homm3.heroes.tables.cards import CardKind
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.games.homm3.tables.cells import DATA
from meeplegym.envs.games.homm3.tables.units import UNIT_CARDS, Tier, card_rows
from meeplegym.envs.kit import Content, Mistake, Pack

_LEAST_NEUTRALS = 3  # of a tier that guards fields: as many as one field can have


def shared_deck(pack: Pack, deck: Deck) -> list[int]:
    rows = enumerate(pack[HERO_CARDS].values(), 1)
    return [number for number, row in rows if row.kind == CardKind(deck).name.lower() for _ in range(row.copies)]


def neutral_deck(pack: Pack, tier: Tier) -> list[int]:
    rows = {n: row for n, row in card_rows(pack).items() if (row.side, row.tier) == ("neutral", tier.name.lower())}
    return [number for number, row in rows.items() for _ in range(row.copies)]


def _deck_mistakes(pack: Pack) -> Iterator[Mistake]:
    for deck in Deck:
        if (count := len(shared_deck(pack, deck))) > SHARED_DECK:
            message = f"the deck of {deck.name.lower()} has {count} cards, and the limit is {SHARED_DECK}"
            yield Mistake(HERO_CARDS, None, None, f"{message}: remove some, or lower their copies")
    for tier in (Tier.BRONZE, Tier.SILVER, Tier.GOLD, Tier.AZURE):
        count, least = len(neutral_deck(pack, tier)), _LEAST_NEUTRALS * (tier != Tier.AZURE)
        if not least <= count <= NEUTRAL_DECK:
            message = f"the deck of {tier.name.lower()} neutrals has {count} cards, and needs {least} to {NEUTRAL_DECK}"
            yield Mistake(UNIT_CARDS, None, None, f"{message}: change their number, or their copies")


def _mistakes(pack: Pack) -> Iterator[Mistake]:
    for check in (bank_mistakes, _deck_mistakes, town_mistakes, map_mistakes, scenario_mistakes, script_mistakes):
        yield from check(pack)


CONTENT = Content(DATA, [*BANK_TABLES, BUILDINGS, TILES, MAPS, SCENARIOS, SCRIPTS, STORY], _mistakes)
