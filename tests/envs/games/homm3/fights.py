"""Setting up a Heroes III fight in a few words, and reading it back."""

import meeplegym
from meeplegym.envs.games.homm3.bank.tables import CONTENT
from meeplegym.envs.games.homm3.tables.units import card_rows
from tests.support import Situation, position

MINUS, ZERO, PLUS = 0, 1, 2  # the Attack die's faces, in a script
YES, NO = 1, 0  # a Defense roll or an extra roll


def unit(card, space, **marks):
    """`unit("pack:griffins", "r1c0")`; a bank unit is `bank:nagas`."""
    side, creature = card.split(":")
    [row, *_] = [row for row in card_rows(CONTENT.built_in).values() if (row.side, row.creature) == (side, creature)]
    return {"card": row.id, "space": space, **marks}


class Fight(Situation):
    """A1 is active, unless `phase` says otherwise."""

    def __init__(self, attackers, defenders, *, game="NavalCombat", phase="act", rules=None, turn=None, **more):
        self.game = meeplegym.load_game(game, **{"board": "regular", **(rules or {})})
        state = {"phase": phase, "attackers": list(attackers), "defenders": list(defenders), **more}
        if phase in ("act", "guard"):
            side, slot = ("attackers", 0) if phase == "act" else ("defenders", 5)
            state[side][0] = active = state[side][0] | {"activated": True}
            origin = 4 * int(active["space"][1]) + int(active["space"][3])
            state["turn"] = {"unit": slot, "origin": origin, **(turn or {})}
        elif turn:
            state["turn"] = turn
        self.state = self.game.from_json(position(game, state))

    def do(self, action=None, *script):
        self.state = self.game.step(self.state, action, script=script)
        return self

    def spaces(self, kind="move"):
        return {name.split()[1] for name in self.legal if name.startswith(f"{kind} ")}

    def __getitem__(self, label):
        return next((one for one in self.data.allies + self.data.enemies if one.label == label), None)

    def odds(self, action, label):
        """The chance of each amount of HP left to a unit; 0 for dead."""

        def hp_left(state):
            data = self.game.view(state, 0).data
            return next((one.hp for one in data.allies + data.enemies if one.label == label), 0)

        return self.chances(hp_left, action)


def guarded(attackers, guards, *, phase="guard", board="regular", **rules):
    """A bank fight in which D1 is about to act."""
    return Fight(attackers, guards, game="CreatureBank", phase=phase, rules={"bank": "crypt", "board": board, **rules})
