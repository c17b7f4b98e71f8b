"""Which rule carries out each step that needs no decision: the automatic ones, and the chance events."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import (
    army,
    battles,
    decks,
    dice,
    locations,
    rounds,
    scripts,
    set_up,
    story,
    tiles,
)
from meeplegym.envs.games.homm3.adventure.rules.players import add_moves, collect
from meeplegym.envs.games.homm3.adventure.state.records import MOST_TOKENS, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.rules import turns
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.kit import Chance, announce, rule


@rule
def _receive(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat, amount = task.do, task.seat, task.amount
    player = state.players[seat]
    if do in (Do.GOLD, Do.MATERIALS, Do.VALUABLES):
        collect(state, seat, do - Do.GOLD, amount, chance)
    elif do == Do.MORALE:
        piles.change_morale(state.heroes[seat], seat, amount, chance)
    elif do == Do.MOVE:
        announce(chance, AdventureEvent.MOVEMENT, seat, amount)
        add_moves(player, amount)
    elif do == Do.EXPERIENCE:
        decks.gain_experience(state, tables, seat, amount, chance)
    elif do == Do.DRAW:
        state.heroes[seat].to_draw += amount
    elif do == Do.TOKEN:
        announce(chance, AdventureEvent.TOKEN, seat)
        player.tokens = min(player.tokens + amount, MOST_TOKENS)
    elif do == Do.UNIT:
        army.gain_unit(state, seat, task.unit, task.stacked, chance)
    elif do == Do.GAIN:
        decks.gain(state, tables, seat, task.card, chance)
    elif do == Do.SETTLE:
        locations.settle(state, seat, task.resource, chance)


@rule
def perform(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat = task.do, task.seat
    if do == Do.NOTE:
        story.note(state, seat, task.keyword, chance)
    elif do == Do.REOPEN_HUT:
        story.reopen_hut(state, seat, chance)
    elif do == Do.DELIVER:
        story.deliver(state, seat, task.amount, chance)
    elif do == Do.RUN:
        scripts.run(state, tables, seat, task.script, chance)
    elif do == Do.REBUILD_ARTIFACTS:
        decks.rebuild_artifacts(state, seat)
    elif do == Do.BEGIN_ROUND:
        rounds.begin_round(state, tables, chance)
    elif do == Do.BEGIN_TURN:
        rounds.begin_turn(state, tables, seat, chance)
    elif do == Do.END_TURN:
        rounds.end_turn(state, tables, seat, chance)
    elif do == Do.ENTER:
        locations.enter(state, tables, seat, chance)
    elif do == Do.CLAIM:
        locations.claim(state, tables, seat, chance)
    elif do == Do.GO_HOME:
        battles.go_home(state, tables, seat)
    elif do == Do.ENGAGE:
        battles.engage(state, tables, seat, task.foe, chance)
    elif do == Do.MUSTER:
        battles.muster(state)
    elif do == Do.LINE_UP:
        battles.line_up(state, tables, chance)
    elif do == Do.OPEN_ROUND:
        turns.begin_fight(state.combat, chance)
    elif do == Do.AFTER_ROUND:
        battles.after_round(state, tables, seat, chance)
    else:
        _receive(state, tables, task, chance)


@rule
def resolve_chance(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat = task.do, task.seat
    if do == Do.FACTION:
        set_up.seat_player(state, tables, seat, chance)
    elif do == Do.REVEAL:
        tiles.reveal(state, tables, seat, task.tile, chance)
    elif do == Do.BANK_TOKEN:
        tiles.place_bank(state, tables, seat, task.tile, chance)
    elif do == Do.TURN_UP:
        decks.turn_up(state, task.deck, chance)
    elif do == Do.LOOK:
        decks.see_card(state, task, chance)
    elif do == Do.MINOR_ARTIFACT:
        decks.take_minor_artifact(state, tables, seat, chance)
    elif do == Do.ROLL:
        dice.roll(state, tables, task, chance)
    elif do == Do.BET:
        story.bet(state, task, chance)
    elif do == Do.DRAW_UNIT:
        decks.draw_unit(state, task.tier, chance)
    elif do == Do.BANK_GUARDS:
        battles.place_bank_guards(state, tables, seat, chance)
    elif do == Do.STACK:
        battles.deal_stack_token(state, tables, seat, task.amount, chance)
