"""A raid, its loot and its rules as text."""

from collections.abc import Mapping

from meeplegym.envs.games.homm3.bank.parameters import CreatureBankParameters
from meeplegym.envs.kit import Data

_PHRASES = {
    "card_swaps": "{} x card swap",
    "dragon_flies": "{} unit of Dragon Flies",
    "griffins": "{} unit of Griffins",
    "stacked_units": "a Stack token for it",
}


def bank_title(name: str) -> str:
    return name.replace("_", " ").title()


def loot_text(amounts: Mapping[str, int]) -> str:
    """In the words of banks.toml."""
    return ", ".join(f"{amount} {item.replace('_', ' ')}" for item, amount in amounts.items())


def _phrase(item: str, amounts: Mapping[str, int]) -> str:
    amount, deck = amounts[item], item.removesuffix("_searches")
    if deck == item:
        return _PHRASES.get(item, f"{{}} {item.removesuffix('s') if amount == 1 else item}").format(amount)
    shown = amounts.get(f"{deck}_cards", 0)
    searches = f"Search ({shown})" if amount == 1 else f"{amount} Searches ({shown} cards in all)"
    return f"{searches} of the {deck.capitalize()} deck"


def spoken_loot(amounts: Mapping[str, int]) -> str:
    return ", ".join(_phrase(item, amounts) for item in amounts if not item.endswith("_cards"))


def stakes_text(raid: Data) -> str:
    if raid.decision == "over":
        return f"Loot won: {spoken_loot(raid.loot)}." if raid.loot else "The bank keeps its loot."
    choice = f"; and for each Stacked guard ({raid.stacks}), {' or '.join(map(spoken_loot, raid.extras))}"
    return f"A win pays {spoken_loot(raid.reward)}{choice * bool(raid.extras)}."


def heading_text(raid: Data) -> str:
    lost = f" Worth that you have lost: {raid.worth_lost}." * bool(raid.worth_lost)
    return f"{bank_title(raid.bank)}, {raid.difficulty}. {stakes_text(raid)}{lost}"


def rules_text(parameters: CreatureBankParameters) -> str:
    zone = "r1c1, r1c2, r3c1, r3c2, " + ("r2c0 and r2c3" if parameters.board == "naval" else "r2c1 and r2c2")
    return f"""You, seat 0, attack a Creature Bank. Place your units on {zone}. Then its four guards go to the \
corners at random, and are labelled afresh by corner. The difficulty is {parameters.difficulty}, so Stack tokens go \
to {parameters.stacks} of them, at random. You cannot retreat.

The guards follow fixed rules, never defend, and settle their own ties of initiative in the order of their labels. A \
guard attacks the nearest unit that it can reach, or else advances on the nearest of all. A ground guard counts steps \
along its path. A ranged guard never moves, and prefers ranged units. When several of your units would do, "offer" \
chooses the one that it goes for.

A win pays the bank's loot, and "take" picks an extra where there is a choice. Loot is used outside this game: Search \
(n) is a pick from n cards, which counts as 1 search and n cards, and a card swap trades a card for a Search (5). By \
default only winning counts. A game that is scored by loot instead counts it at these values in gold, less the worth \
that you lost: {parameters.loot_values.replace("_", " ")}."""
