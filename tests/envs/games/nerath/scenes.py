"""Setting up a Nerath game in a few words, and reading it back."""

import meeplegym
from tests.support import Situation, position, written


class Table(Situation):
    """A game at a position. A script has the number of successes of each draw; dice go from the smallest up."""

    def __init__(self, game, rules=None, **state):
        self.game = meeplegym.load_game(game, **(rules or {}))
        self.state = self.game.from_json(position(game, state))

    def do(self, action, *script):
        self.state = self.game.step(self.state, action, script=script)
        return self

    def roll(self, *script):
        return self.do(None, *script)

    def __getitem__(self, key):
        return self.written.get(key)

    def odds(self, read):
        """The chance of each value that `read` finds in the next position."""
        return self.chances(lambda state: read(written(self.game, state)))


def battle(attacker, defender, rules=None, **state):
    """Unless a phase is given, the first round has begun."""
    table = Table("NerathBattle", rules, attacker=attacker, defender=defender, **state)
    return table if "phase" in state else table.roll()


def delve(party, guards, rules=None, **state):
    """A campaign's party in dungeon 1, by default at the trap check."""
    return Table("NerathDelve", rules, party=party, guards=guards, **state)


def camp(rules=None, **state):
    return Table("NerathDelve", rules, **state)
