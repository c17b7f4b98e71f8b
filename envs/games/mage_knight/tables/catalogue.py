"""A pack's rows, under the numbers that the state and the actions give them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from meeplegym.envs.games.mage_knight.tables.content import CARDS, CONTENT, FIGURES, TREASURES
from meeplegym.envs.games.mage_knight.tables.deck import TRAP
from meeplegym.envs.games.mage_knight.tables.figures import RECRUITS, Offer
from meeplegym.envs.games.mage_knight.tables.rows import CardRow, FigureRow, TreasureRow
from meeplegym.envs.kit import Pack, Record, fold, pack_of, per_pack


@dataclass(frozen=True)
class Catalogue:
    figures: dict[int, FigureRow]
    cards: dict[int, CardRow]
    treasures: dict[int, TreasureRow]

    @cached_property
    def figures_by_id(self) -> dict[str, FigureRow]:
        return {row.id: row for row in self.figures.values()}

    @cached_property
    def cards_by_id(self) -> dict[str, CardRow]:
        return {row.id: row for row in self.cards.values()}

    @cached_property
    def _own_actions(self) -> dict[int, int]:
        built_in = {fold(row.name): action for action, row in enumerate(CONTENT.built_in[FIGURES].values())}
        found = {number: built_in.get(fold(row.name), RECRUITS) for number, row in self.figures.items()}
        return {number: action for number, action in found.items() if action < RECRUITS}

    def offer(self, factions: Sequence[str]) -> Offer:
        """A built-in figure keeps its action under every pack, so that a policy still knows it.

        Any other takes the first action whose own figure is not on offer.
        """
        offer = Offer()
        numbers = [
            number for one in dict.fromkeys(factions) for number, row in self.figures.items() if row.faction == one
        ]
        for number in sorted(numbers, key=lambda number: number not in self._own_actions):
            action = self._own_actions[number] if number in self._own_actions else list(offer.figures).index(0)
            offer.figures[action] = number
        return offer


@per_pack
def catalogue(pack: Pack) -> Catalogue:
    treasures = sorted(pack[TREASURES].values(), key=lambda row: row.value > 0)  # the trap, if there is one, is first
    return Catalogue(
        figures=dict(enumerate(pack[FIGURES].values(), 1)),
        cards=dict(enumerate(pack[CARDS].values(), 1)),
        treasures=dict(enumerate(treasures, TRAP if treasures[0].value == 0 else TRAP + 1)),
    )


def catalogue_of(tables: Record) -> Catalogue:
    return catalogue(pack_of(tables))
