"""Shortcuts that many tests use."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def position(game, state):
    return {"format": "meeplegym.position", "version": 1, "game": game, "state": state}


def written(game, state):
    """A state's position, as plain data."""
    return json.loads(game.to_json(state))["state"]


def names(game, state):
    return {action.name for action in game.view(state).legal}


class Situation:
    """A `game` at a `state`. Each rule set's helper adds a short way to set one up and to play on."""

    @property
    def data(self):
        return self.game.view(self.state, 0).data

    @property
    def written(self):
        return written(self.game, self.state)

    @property
    def player(self):
        return self.game.player(self.state)

    @property
    def legal(self):
        return names(self.game, self.state)

    @property
    def returns(self):
        return self.game.returns(self.state).tolist()

    def chances(self, read, action=None):
        """The chance of each value that `read` finds in the next state."""
        found = Counter()
        for probability, state in self.game.outcomes(self.state, action):
            found[read(state)] += probability
        return dict(found)


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
