"""Setting up a Heroes III adventure in a few words, playing it with forced dice, and reading it back."""

import json
from functools import cache

import numpy as np

import meeplegym
from tests.support import Situation, position

ISLAND, BREAKOUT, SWAMPLAND = "IslandOfFire", "BarbarianBreakout", "TentacleSwampland"
# A Swampland on which seat 0's tile touches both C and D, so that A.nw is not on the edge.
COMPACT = {"layout": "start 1 4 nw, start -1 -4 se, far 2 1, far -1 3, far -2 -1, far 1 -3, near 0 0"}


@cache
def _load(game, rules):
    return meeplegym.load_game(game, **json.loads(rules))


@cache
def _data(game, key, seat):
    return game.view(np.void(key), seat).data


def army(*cards):
    """By slot; None leaves one empty."""
    return [{"card": card} if card else {} for card in cards]


def means(gold=0, materials=0, valuables=0):
    return {"gold": gold, "materials": materials, "valuables": valuables}


class Adventure(Situation):
    """Round 1 with empty hands. Seat 0 is Castle: its town is A.c, next to the empty A.ne and A.se."""

    def __init__(self, game=ISLAND, *, rules=None, you=None, hero=None, other=None, other_hero=None, **state):
        self.game = _load(game, json.dumps(rules or {}))
        players, heroes = [you or {}], [hero or {}]
        if game != ISLAND:
            players, heroes = [*players, other or {}], [*heroes, other_hero or {}]
        self.state = self.game.from_json(position(game, {"players": players, "heroes": heroes, **state}))

    def act(self, action=None, *script):
        """One apply."""
        self.state = self.game.step(self.state, action, script=script or None, rng=0)
        return self

    def go_on(self):
        """Through chance and through questions with one answer, other than an empty turn."""
        while True:
            self.state = self.game.advance(self.state, rng=0)
            legal = self.legal
            if len(legal) != 1 or legal == {"end_turn"}:
                return self
            self.act(*legal)

    def do(self, *actions):
        for action in actions:
            self.act(action).go_on()
        return self

    def end_round(self):
        start = self.data.round
        while self.data.round == start and not self.over:
            self.do("end_turn" if self.data.decision == "turn" else "pass")
        while self.data.decision == "hand":
            self.do("pass")
        return self

    def edit(self, change):
        document = json.loads(self.game.to_json(self.state))
        change(document["state"])
        self.state = self.game.from_json(document)
        return self

    def decide_fight(self, winner):
        """Under `combat="play"`: deploy, and then end the fight with the loser's units dead."""
        if self.data.decision == "prepare":
            self.do("pass")
        while self.written["agenda"][-1]["do"] != "after_round":
            self.act(None if self.player < 0 else min(self.legal - {"pass"}))

        def finish(state):
            units = state["combat"]["units"] + [{}] * 10
            alive = [unit if slot // 5 == winner else {} for slot, unit in enumerate(units[:10])]
            state["combat"] |= {"phase": "over", "winner": winner, "units": alive, "turn": {}, "strike": {}}
            state["combat"]["cards"] = {"heroes": state["combat"]["cards"]["heroes"]}

        return self.edit(finish).go_on()

    @property
    def data(self):
        return _data(self.game, self.state.tobytes(), max(self.player, 0))

    @property
    def you(self):
        return _data(self.game, self.state.tobytes(), 0).players[0]

    @property
    def other(self):
        return _data(self.game, self.state.tobytes(), 1).players[1]

    @property
    def hand(self):
        return [card.name for card in self.you.hero.hand]

    @property
    def legal(self):
        return super().legal if self.player >= 0 else set()

    @property
    def over(self):
        return self.player == self.game.OVER

    def __getitem__(self, name):
        return next(field for field in self.data.fields if field.name == name)


def before(location, game=ISLAND, *, fields=None, marks=None, **more):
    """A.ne, one step from the hero, holds this location."""
    return Adventure(game, fields={"A.ne": {"location": location, **(marks or {})}, **(fields or {})}, **more)
