"""Setting up a position of The City of Kings in a few words, and reading it back."""

import meeplegym
from tests.support import Situation, position

# The City is on r4c0, out of the way.
OPEN = ["-----", "-----", "-----", "-----", "C----"]
# A chapter that no test finishes by accident.
ENDLESS = {"name": "Endless", "morale": 3, "chapters": [{"slay": 12}]}
# The solo pile's bars, by what the tests use them for. The first two are the base game's.
FIRST, REFLECTING, CHASING, SHIELDED, RANGED = 1, 2, 3, 4, 5


def story(*chapters, **more):
    return {"name": "Test", "chapters": list(chapters), **more}


def neoba(tile="r2c2", *skills, **more):
    return {"tile": tile, "skills": ["deep_learnins", *skills], **more}


def rapuil(tile="r2c2", *skills, **more):
    return {"tile": tile, "skills": ["chelon", *skills], **more}


def creature(tile, *abilities, bar=FIRST, **more):
    return {"bar": bar, "tile": tile, "abilities": dict.fromkeys(abilities, "story"), **more}


class Scene(Situation):
    """Seat 0 is about to act, unless `stage` says otherwise. The creatures listed are numbers 3 to 6."""

    def __init__(self, game, *heroes, rules=None, **state):
        self.game = meeplegym.load_game(game, **{"story": ENDLESS, **(rules or {})})
        self.state = self.game.from_json(position(game, {"map": OPEN, "heroes": list(heroes), **state}))

    def do(self, *actions, script=()):
        """The script is for the last action's dice."""
        for index, action in enumerate(actions, 1):
            self.state = self.game.step(self.state, action, script=script if index == len(actions) else ())
        return self

    def step(self, *script):
        self.state = self.game.step(self.state, script=script)
        return self

    def run(self):
        """On to the next decision, through steps that roll nothing."""
        while self.player == self.game.CHANCE:
            self.step()
        return self

    def next_turn(self):
        return self.do("end turn").run()

    @property
    def hero(self):
        return self.data.hero

    def options(self, kind):
        return {name.split()[1] for name in self.legal if name.startswith(f"{kind} ")}

    def tokens(self, element):
        return {tile.tile: tile.tokens[element] for tile in self.data.tiles if element in tile.tokens}

    def __getitem__(self, number):
        return next((one for one in self.data.creatures if one.number == number), None)

    def odds(self, action, measure):
        """The chance of each value that `measure` gives for the resulting data."""
        return self.chances(lambda state: measure(self.game.view(state, 0).data), action)


def activation(*creatures, hero=None, **state):
    """Neoba's creatures are about to activate."""
    return Scene("Neoba", hero or {"tile": "r4c0"}, stage="creatures", creatures=list(creatures), **state)
