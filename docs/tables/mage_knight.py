"""The generated tables of the game's page, which show the built-in content."""

from meeplegym.envs.games.mage_knight.tables.catalogue import catalogue
from meeplegym.envs.games.mage_knight.tables.content import CONTENT
from meeplegym.envs.games.mage_knight.tables.deck import in_gold
from meeplegym.envs.games.mage_knight.tables.figures import in_hexes
from meeplegym.envs.games.mage_knight.text import rules


def card_table() -> rules.Table:
    cards = catalogue(CONTENT.built_in).cards.values()
    return ["Card", "Copies", "Effect", "Source"], [[card.name, card.copies, card.text, card.source] for card in cards]


def chest_table() -> rules.Table:
    rows: list[list[object]] = []
    for one in catalogue(CONTENT.built_in).treasures.values():
        worth = [one.value, in_gold(one.value), rules.bonus_words(in_hexes(one.speed), one.attack, one.defense)]
        rows.append([one.name, one.copies, *(worth if one.value else [""] * len(worth))])
    return ["Contents", "Copies", "Value", "Gold", "Bonus"], rows


def figure_table() -> rules.Table:
    return rules.figure_table(catalogue(CONTENT.built_in))
