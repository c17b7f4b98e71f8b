"""LoreBattle positions that read like the rules' examples."""

import json
from functools import cache

import meeplegym
from meeplegym.envs.games.battlelore.tables.content import CONTENT, TACTICAL_CARDS
from meeplegym.factories import Env
from tests.support import Situation, position

TACTICS = CONTENT.built_in[TACTICAL_CARDS]
FULL_COUNCIL = {"commander": 1, "infantry": 1, "cavalry": 1, "artillery": 1}
SPARE = {"south": "heavy_infantry a1", "north": "heavy_infantry a9"}


@cache
def _game(rules):
    return meeplegym.load_game("LoreBattle", **json.loads(rules))


def field(terrain=None, objectives=(), banners=4, **rules):
    """A game on an empty plain, or on this terrain. Its cards are the release's, whose figures no tuning changes."""
    armies = {side: {"units": {"heavy_infantry": [unit.split()[1]]}} for side, unit in SPARE.items()}
    scenario = {"banners": banners, "terrain": terrain or {}, "objectives": list(objectives), **armies}
    return _game(json.dumps({"scenario": scenario, "content": "revision_1", **rules}))


def _army(units, extra):
    listed = []
    for kind, spot, *figures in (unit.split() for unit in units.split(",")):
        listed.append({"kind": kind, "hex": spot} | ({"figures": int(figures[0])} if figures else {}))
    return {"council": FULL_COUNCIL, "commands": ["patrol_left"], "units": listed} | extra


def dice(helmets=0, shields=0, flags=0, lore=0):
    """A roll's script. Every other die shows a helmet of the wrong colour."""
    return [helmets, shields, flags, lore]


class Battle(Situation):
    """The south is to play its command card. Units read "medium_infantry g4, light_cavalry g5 2", with figures last."""

    def __init__(self, south, north, *, game=None, commands=("forward",), ours=None, theirs=None, **state):
        self.game = game or field()
        sides = {
            "south": _army(south, {"commands": list(commands)} | (ours or {})),
            "north": _army(north, theirs or {}),
        }
        self.state = self.game.from_json(position("LoreBattle", {"phase": "command", **sides, **state}))

    def do(self, *actions, roll=()):
        """Take actions by name, or None for chance. The last of them draws `roll`, and the others draw nothing."""
        for index, action in enumerate(actions, 1):
            self.state = self.game.step(self.state, action, script=list(roll) if index == len(actions) else [])
        assert self.game.from_json(self.game.to_json(self.state)) == self.state
        return self

    def order(self, *units, card=None):
        self.do(f"command {card or self.data().commands[0].name}", *(f"order {unit}" for unit in units))
        return self.do("end orders") if self.phase == "order" else self

    def engage(self):
        """Order S1 alone, and leave it where it is."""
        return self.order("S1").do("stay")

    def finish_turn(self, drawn="patrol_right"):
        """Pass until the command card has been drawn."""
        while self.phase != "draw":
            self.state = self.game.step(self.state, 0, script=[])
        self.state = self.game.step(self.state, script=[self.card(drawn)])
        return self

    def card(self, name):
        """What a script gives to draw this card."""
        commands, tactics = map(self.game.loaded.game.names, ("command", "tactic"))
        return (commands if name in commands else tactics).index(name)

    def data(self, seat=0):
        return self.game.view(self.state, seat).data

    def unit(self, name):
        data = self.data()
        return next((unit for unit in (*data.own.units, *data.enemy.units) if unit.name == name), None)

    def action(self, name):
        return next(action for action in self.game.view(self.state).legal if action.name == name)

    def offered(self, verb):
        """The last words of the legal actions that start with this one."""
        return {name.split()[-1] for name in self.legal if name.split()[0] == verb}

    @property
    def phase(self):
        return self.written["phase"]

    mover = Situation.player

    @property
    def lore(self):
        data = self.data()
        return data.own.lore, data.enemy.lore


def views_of_a_battle(seed, opponent="self", **rules):
    """Each decision's view, with its events."""
    env = Env("LoreBattle", opponent=opponent, render_mode="ansi", **rules)
    player, over = meeplegym.make_agent("heuristic", env.game), False
    env.reset(seed=seed)
    while not over:
        yield env.view()
        over = any(env.step(player.act(env.view()))[2:4])
