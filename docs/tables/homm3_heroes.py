"""The docs' table of heroes' cards."""

from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.games.homm3.naval.tables import CONTENT


def card_summary() -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    rows: list[tuple[str, ...]] = []
    for name, row in CONTENT.built_in[HERO_CARDS].items():
        first, second = row.ways[:1] + row.ways[2:], row.ways[1:2]
        rows.append((name, row.kind, *("; ".join(way.text for way in ways) for ways in (first, second))))
    return ("Card", "Kind", "First way", "Second way"), rows
