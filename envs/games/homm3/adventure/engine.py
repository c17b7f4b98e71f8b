"""The adventure's entry points, which all three scenarios share."""

from meeplegym.envs.games.homm3.adventure import actions, answers, auto, battles, questions, rounds, tasks, turn
from meeplegym.envs.games.homm3.adventure.agenda import DECLINED, pending, pop_into
from meeplegym.envs.games.homm3.adventure.state import (
    FIRST_CHANCE,
    FIRST_PRIVATE,
    FIRST_QUESTION,
    Do,
    Ending,
    News,
    Offer,
    State,
    Task,
)
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.actions import PASS
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.units import seat_of
from meeplegym.envs.games.homm3.combat.state import NOBODY, Phase
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.rules.piles import Chore
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, Mask, announce, clear, rule, scratch


@rule
def is_fighting(state: State) -> bool:
    """Whether the combat rules are in charge."""
    return state.combat.phase not in (Phase.READY, Phase.OVER)


@rule
def debtor(state: State, tables: Tables) -> int:
    for seat in range(tables.players):
        if piles.chore(state.heroes[seat]) != Chore.NONE:
            return seat
    return NOBODY


@rule
def player(state: State, tables: Tables) -> int:
    if is_fighting(state):
        side = CHANCE if tables.auto else fight_flow.player(state.combat, state.heroes, tables.combat)
        return CHANCE if side == CHANCE else seat_of(state.combat, side)
    if state.ending != Ending.NONE:
        return OVER
    seat, do = debtor(state, tables), pending(state)
    if seat != NOBODY:
        return seat if piles.must_choose(state.heroes[seat]) else CHANCE
    if do >= FIRST_QUESTION:
        return CHANCE if do == Do.BENCH and tables.auto else state.agenda[state.depth - 1].seat
    if state.round == 0 or do == Do.REVEAL:
        return SET_UP
    return state.turn if do == Do.NOTHING else CHANCE


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if is_fighting(state):
        side = fight_flow.player(state.combat, state.heroes, tables.combat)
        auto.legal_in_fight(state, tables, side, mask)
        mask[actions.SURRENDER] = battles.may_surrender(state, tables, side)
    elif debtor(state, tables) != NOBODY:
        fight_flow.allow_hand(state.heroes[debtor(state, tables)], actions.CARDS, mask)
    elif state.depth > 0:
        offer = scratch(Offer)
        questions.fill_offer(state, tables, state.agenda[state.depth - 1], offer)
        mask[PASS] = offer.may_pass
        for index in range(offer.count):
            mask[actions.CHOOSE + index] = True
    else:
        turn.legal(state, tables, mask)


@rule
def _fight(state: State, tables: Tables, action: int, chance: Chance) -> None:
    side = fight_flow.player(state.combat, state.heroes, tables.combat)
    if action == actions.SURRENDER:
        battles.surrender(state, tables, side, chance)
        return
    if tables.auto and side != CHANCE:
        action = auto.fight_action(state, tables, side)
    fight_flow.apply(state.combat, state.heroes, tables.combat, actions.CARDS, action, chance)


@rule
def _work(state: State, tables: Tables, action: int, may_act: bool, chance: Chance) -> None:
    """Work down the agenda. With `may_act`, the top task may be chance, or the question that `action` answers."""
    task, offer = scratch(Task), scratch(Offer)
    while (
        state.depth > 0 and state.ending == Ending.NONE and not is_fighting(state) and debtor(state, tables) == NOBODY
    ):
        top, value = state.agenda[state.depth - 1], DECLINED
        if top.do >= FIRST_QUESTION:
            clear(offer)
            questions.fill_offer(state, tables, top, offer)
            if may_act and action != PASS and offer.count > 0:
                chosen = action >= actions.CHOOSE
                value = (
                    offer.values[action - actions.CHOOSE]
                    if chosen
                    else auto.unit_to_bench(state.players[top.seat], tables, offer)
                )
                announce(chance, News.ANSWER, top.seat, top.do, top.a, value)
            elif not (may_act or questions.is_idle(state, tables, top, offer)):
                return
        elif top.do >= FIRST_CHANCE and not may_act:
            return
        may_act = False
        pop_into(task, state)
        if task.do >= FIRST_QUESTION:
            answers.answer(state, tables, task, value, chance)
        elif task.do >= FIRST_CHANCE:
            tasks.resolve_chance(state, tables, task, chance)
        else:
            tasks.perform(state, tables, task, chance)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    on_agenda = False
    if is_fighting(state):
        _fight(state, tables, action, chance)
        if is_fighting(state):
            return
    elif debtor(state, tables) != NOBODY:
        seat = debtor(state, tables)
        piles.do_chore(state.heroes[seat], tables.combat.catalogue, seat, action - actions.CARDS, chance)
    elif state.depth > 0:
        on_agenda = True
    elif state.round == 0:
        rounds.set_up(state, tables)
    else:
        turn.act(state, tables, action, chance)
    _work(state, tables, action, on_agenda, chance)


@rule
def resample(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    if tables.combat.secret_hands:
        piles.redeal(state.heroes[1 - seat], chance)


@rule
def choices_are_public(state: State, tables: Tables) -> bool:
    if is_fighting(state):
        side = fight_flow.player(state.combat, state.heroes, tables.combat)
        return side >= state.combat.cards.heroes or fight_flow.choices_are_public(
            state.combat, state.heroes, tables.combat
        )
    return FIRST_QUESTION <= pending(state) < FIRST_PRIVATE or debtor(state, tables) != NOBODY
