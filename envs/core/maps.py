"""A seat's map, in the names that its view uses for spaces. Neighbours, distances and paths follow from it."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from meeplegym.envs.core import hexes
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput, match_name, quoted

Whereabouts = str | Mapping[str, object] | Action
"""A space's name, or something that names one: a piece's dict, or an action."""


def _search(start: str, steps: Callable[[str], Iterable[str]]) -> dict[str, str]:
    """Each space that steps lead to, nearest first, with the one before it on a shortest way."""
    before, queue = {start: start}, deque([start])
    while queue:
        here = queue.popleft()
        for space in steps(here):
            if space not in before:
                before[space] = here
                queue.append(space)
    return before


class Spaces:
    """The spaces of a board, each with those that touch it. Make one for a game and keep it: it remembers distances."""

    def __init__(self, touching: Mapping[str, Iterable[str]]) -> None:
        self.touching = {space: tuple(others) for space, others in touching.items()}
        self._distances: dict[str, dict[str, int]] = {}

    @classmethod
    def of_squares(cls, names: Sequence[str], columns: int) -> Self:
        """From names row by row. Squares touch along their sides."""
        grid = {divmod(number, columns): name for number, name in enumerate(names)}
        sides = ((-1, 0), (0, -1), (0, 1), (1, 0))
        around = {name: [(row + down, column + right) for down, right in sides] for (row, column), name in grid.items()}
        return cls({name: [grid[place] for place in places if place in grid] for name, places in around.items()})

    @classmethod
    def of_hexes(cls, places: Mapping[str, hexes.Place]) -> Self:
        """From each name's axial coordinates."""
        grid = {place: name for name, place in places.items()}
        return cls({name: [grid[at] for at in hexes.neighbours(place) if at in grid] for name, place in places.items()})

    def distances_from(self, start: str) -> Mapping[str, int]:
        if start not in self._distances:
            found = {start: -1}
            for space, before in _search(start, self.touching.__getitem__).items():
                found[space] = found[before] + 1
            self._distances[start] = found
        return self._distances[start]


@dataclass(frozen=True)
class Map:
    """A board at one moment, as one seat knows it."""

    spaces: Spaces
    keys: Sequence[str]
    """The keys that can hold the space of a piece or of an action. The first that it has counts."""
    impassable: Collection[str] = ()
    """No path enters these."""
    blocked: Collection[str] = ()
    """A path may end on these and never crosses them, even if they are impassable: where pieces stand in the way."""
    steps: Callable[[str], Iterable[str]] | None = None
    """Where one step from a space leads, if that is not to all that touch it."""

    def space_of(self, given: Whereabouts) -> str:
        name: object = given.arguments if isinstance(given, Action) else given
        if isinstance(name, Mapping):
            name = next((name[key] for key in self.keys if key in name), None)
            if name is None:
                raise BadInput(f"this is not on the map, since it has no {self.keys[0]!r}: {quoted(given)}")
        if isinstance(name, str) and name in self.spaces.touching:
            return name
        return match_name(name, self.spaces.touching, self.keys[0])

    def neighbours(self, space: Whereabouts) -> list[str]:
        return list(self.spaces.touching[self.space_of(space)])

    def distance(self, start: Whereabouts, end: Whereabouts) -> int:
        start, end = self.space_of(start), self.space_of(end)
        distances = self.spaces.distances_from(start)
        if end not in distances:
            raise BadInput(f"{start} and {end} lie on parts of the map that do not touch")
        return distances[end]

    def path(self, start: Whereabouts, end: Whereabouts) -> list[str] | None:
        first, last = self.space_of(start), self.space_of(end)

        def onward(here: str) -> list[str]:
            if here != first and here in self.blocked:
                return []
            steps = self.steps(here) if self.steps else self.spaces.touching[here]
            return [space for space in steps if space in self.blocked or space not in self.impassable]

        before, path = _search(first, onward), []
        if last not in before:
            return None
        while last != first:
            path.append(last)
            last = before[last]
        return path[::-1]
