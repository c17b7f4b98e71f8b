"""The docs' table of heroes' cards."""

from meeplegym.envs.games.homm3.heroes.tables.cards import way_rows


def card_summary() -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The docs' table."""
    rows: list[tuple[str, ...]] = [
        (name, ways[0].kind, *("; ".join(way.text for way in some) for some in (ways[:1] + ways[2:], ways[1:2])))
        for name, ways in way_rows().items()
    ]
    return ("Card", "Kind", "First way", "Second way"), rows
