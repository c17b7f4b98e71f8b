"""A bank and its loot as text."""

from meeplegym.envs.games.homm3.bank.tables import BankRow


def bank_title(name: str) -> str:
    return name.replace("_", " ").title()


def loot_text(amounts: dict[str, int]) -> str:
    return ", ".join(f"{amount} {item.replace('_', ' ')}" for item, amount in amounts.items())


def extra_text(row: BankRow) -> str:
    each = " or ".join(map(loot_text, filter(None, (row.per_stack, row.per_stack_or))))
    once = f"{loot_text(row.once)} with at least {row.once_needs} Stacked" if row.once else ""
    return "; ".join(filter(None, (each and f"{each} for each Stacked guard", once)))
