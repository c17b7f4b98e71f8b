"""Setting up a HeroCaptains position in a few words, and reading it back.

The hexes of row 8 run d8 to l8 from west to east, with h8 in the centre. South-east of h8 is h9, and north-east i7.
"""

import meeplegym
from tests.support import Situation, position

YES, NO = 1, 0
EDGE_TOWNS = ("h4", "k4", "l6", "j10", "g12", "d12", "e7", "i4", "j4", "l4", "l5", "h12", "f12")
FAR_HEROES = {
    "W": ("lord_oren", "e12"),
    "X": ("daren_brakensword", "g5"),
    "Y": ("zenephret", "m3"),
    "Z": ("zenephret", "c13"),
}


def total(two_dice):
    """A roll of two dice, in a script."""
    return two_dice - 2


def die(face):
    return face - 1


def troop(figure, place=None, facing="east", **marks):
    return {"figure": figure, "facing": facing, **({"hex": place} if place else {}), **marks}


def hero(figure, place=None, facing="east", level=1, **marks):
    return troop(figure, place, facing, level=level, captain=True, **marks)


def held_chest(holder, value=875):
    return {"lid": "open", "holder": holder, "treasure": str(value)}


class Conquest(Situation):
    """Seat 0 is to command. A seat that is given no captain has one out of the way, as its warrior 10."""

    def __init__(self, *, rules=None, towns=(), **given):
        self.game = meeplegym.load_game("HeroCaptains", **(rules or {}))
        warriors = {name: given.pop(name) for name in list(given) if name[0] in "WXYZ"}
        for army in "WXYZ"[: self.game.num_players]:
            if not any(name[0] == army and one.get("captain") for name, one in warriors.items()):
                figure, place = FAR_HEROES[army]
                captain = hero(figure, place) if self.game.rules.hero_captains else troop("zombie", place, captain=True)
                warriors[f"{army}10"] = captain
        towns = [{"hex": town} if isinstance(town, str) else town for town in towns]
        towns = [*towns, *({"hex": place} for place in EDGE_TOWNS)][: 3 * self.game.num_players + 1]
        state = {"phase": "command", "round": 1, "actions": 2, "warriors": warriors, "settlements": towns, **given}
        self.state = self.game.from_json(position("HeroCaptains", state))

    def do(self, *moves):
        """Each name is an action, and the numbers after it are its dice. None is a chance event."""
        starts = [index for index, move in enumerate(moves) if not isinstance(move, int)]
        for start, end in zip(starts, [*starts[1:], len(moves)], strict=True):
            self.state = self.game.step(self.state, moves[start], script=moves[start + 1 : end])
        return self

    def draw(self, card, *dice):
        return self.do(None, self.game.loaded.game.names("card").index(card), *dice)

    def next_turn(self):
        harmless = (card for card, left in self.data.deck.items() if left and card.endswith("_alliance"))
        return self.do("end turn", None).draw(next(harmless))

    @property
    def gold(self):
        return [player.gold for player in self.data.players]

    def needs(self, name):
        return next(action.needs for action in self.game.view(self.state).legal if action.name == name)

    def __getitem__(self, name):
        return next((warrior for warrior in self.data.warriors if warrior.id == name), None)
