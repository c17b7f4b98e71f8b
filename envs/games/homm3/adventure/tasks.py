"""The tasks that need no decision: the automatic ones, and the chance events."""

from meeplegym.envs.games.homm3.adventure import battles, decks, rounds, story, tiles, town, travel
from meeplegym.envs.games.homm3.adventure.agenda import add, earn, run_script
from meeplegym.envs.games.homm3.adventure.state import Deck, Do, News, State, Task
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.rules import turns
from meeplegym.envs.games.homm3.combat.state import ATTACKER, Phase
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.tables.units import NO_CARD
from meeplegym.envs.kit import Chance, announce, pick, rule

MOST_TOKENS = 10


@rule
def _receive(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat, amount = task.do, task.seat, task.a
    player = state.players[seat]
    if do <= Do.VALUABLES:
        earn(player, do - Do.GOLD, amount)
    elif do == Do.MORALE:
        piles.change_morale(state.heroes[seat], seat, amount, chance)
    elif do == Do.MOVE:
        player.moves = max(player.moves + amount, 0)
    elif do == Do.EXPERIENCE:
        decks.gain_experience(state, tables, seat, amount, chance)
    elif do == Do.DRAW:
        state.heroes[seat].to_draw += amount
    elif do == Do.TOKEN:
        player.tokens = min(player.tokens + amount, MOST_TOKENS)
    elif do == Do.GAIN:
        decks.gain(state, tables, seat, task.a)
    elif town.slot_of(player, NO_CARD) >= 0:
        troop = player.army[town.slot_of(player, NO_CARD)]
        troop.card = task.a
        troop.stacked = task.b > 0


@rule
def _proceed(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat = task.do, task.seat
    if do == Do.BEGIN_ROUND:
        rounds.begin_round(state, tables, chance)
    elif do == Do.BEGIN_TURN:
        rounds.begin_turn(state, tables, seat)
    elif do == Do.END_TURN:
        rounds.end_turn(state, tables, seat, chance)
    elif do == Do.ENTER:
        travel.enter(state, tables, seat, chance)
    elif do == Do.CLAIM:
        travel.claim(state, tables, seat, chance)
    elif do == Do.GO_HOME:
        battles.go_home(state, tables, seat)
    elif do == Do.ENGAGE:
        announce(chance, News.TASK, seat, do, task.a)
        battles.engage(state, tables, seat, task.a)
    elif do == Do.MUSTER:
        battles.muster(state)
    elif do == Do.LINE_UP:
        battles.line_up(state, tables, chance)
    elif do == Do.OPEN_ROUND:
        turns.begin_fight(state.combat, chance)
    elif state.combat.phase == Phase.OVER:
        battles.end(state, tables, seat, state.combat.winner == ATTACKER, chance)
    else:
        add(state, Do.EXTEND, seat)


@rule
def perform(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat = task.do, task.seat
    if do >= Do.BEGIN_ROUND:
        _proceed(state, tables, task, chance)
        return
    if do not in (Do.MORALE, Do.DRAW, Do.REBUILD_ARTIFACTS) and (
        do != Do.RUN or tables.scripts.scripts[task.a].parent == 0
    ):
        announce(chance, News.TASK, seat, do, task.a, task.b)
    if do <= Do.GAIN:
        _receive(state, tables, task, chance)
    elif do == Do.SETTLE:
        travel.settle(state, seat, task.a)
    elif do == Do.NOTE:
        state.story.keywords[task.a] = True
    elif do == Do.REOPEN_HUT:
        story.reopen_hut(state)
    elif do == Do.DELIVER:
        story.deliver(state, seat, task.a)
    elif do == Do.RUN:
        run_script(state, tables, seat, task.a)
    else:
        decks.shuffle_in(state.decks[Deck.ARTIFACTS].cards, state.decks[Deck.ARTIFACTS].discards)
        add(state, Do.TURN_UP, seat, Deck.ARTIFACTS)


@rule
def roll_face(tables: Tables, seat: int, die: int, chance: Chance) -> int:
    face = die + 1 + pick(chance, tables.scripts.scripts[die].choices)
    announce(chance, News.DIE, seat, face)
    return face


@rule
def resolve_chance(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat = task.do, task.seat
    if do == Do.FACTION:
        rounds.seat_player(state, tables, seat, chance)
    elif do == Do.REVEAL:
        tiles.reveal(state, tables, seat, task.a, chance)
    elif do == Do.BANK_TOKEN:
        tiles.place_bank(state, tables, seat, task.a, chance)
    elif do in (Do.TURN_UP, Do.LOOK):
        deck = state.decks[task.a]
        decks.draw_onto(state.seen_cards if do == Do.LOOK else deck.discards, deck.cards, deck.discards, chance)
        if task.b > 1:
            add(state, Do.LOOK, seat, task.a, task.b - 1)
    elif do == Do.MINOR_ARTIFACT:
        decks.take_minor_artifact(state, tables, seat, chance)
    elif do == Do.ROLL:
        first = roll_face(tables, seat, task.a, chance)
        add(state, Do.KEEP_DIE, seat, first, roll_face(tables, seat, task.a, chance) if task.b > 1 else 0)
    elif do == Do.BET:
        story.bet(state, task, chance)
    elif do == Do.DRAW_UNIT:
        decks.draw_onto(state.seen_units, state.neutrals[task.a].cards, state.neutrals[task.a].discards, chance)
    elif do == Do.BANK_GUARDS:
        battles.place_bank_guards(state, tables, seat, chance)
    else:
        battles.deal_stack_token(state, tables, seat, task.a, chance)
