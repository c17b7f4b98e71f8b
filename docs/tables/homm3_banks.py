"""The docs' table of banks."""

from meeplegym.envs.games.homm3.bank.tables import CONTENT, BankRow, bank_rows
from meeplegym.envs.games.homm3.bank.text import loot_text
from meeplegym.envs.games.homm3.tables.units import card_rows


def _extra_text(row: BankRow) -> str:
    each = " or ".join(map(loot_text, filter(None, (row.per_stack, row.per_stack_or))))
    once = f"{loot_text(row.once)} with at least {row.once_needs} Stacked" if row.once else ""
    return "; ".join(filter(None, (each and f"{each} for each Stacked guard", once)))


def bank_summary() -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    rows: list[tuple[str, ...]] = []
    for name, row in bank_rows(CONTENT.built_in).items():
        cards = [card for card in card_rows(CONTENT.built_in).values() if card.group == name]
        guards = ", ".join(
            f"{card.copies} {card.name} {card.attack}/{card.defense}/{card.hp}/{card.initiative}" for card in cards
        )
        rows.append((f"`{name}`", guards, loot_text(row.reward), _extra_text(row), str(row.budget)))
    return ("Bank", "Guards (Attack/Defense/HP/Initiative)", "Reward", "Extra", "Budget"), rows
