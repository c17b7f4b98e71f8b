"""Who moves, what is legal, and what an action does, in all three scenarios."""

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import (
    automatic,
    battles,
    neutrals,
    questions,
    set_up,
    siege,
    steps,
    turn,
)
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, choice_numbers, drop, pending, top
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import (
    FIRST_CHANCE,
    FIRST_PRIVATE,
    FIRST_QUESTION,
    Do,
    Offer,
    Task,
)
from meeplegym.envs.games.homm3.adventure.state.terms import Ending
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.actions import PASS
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.units import seat_of
from meeplegym.envs.games.homm3.combat.state import NOBODY, Phase
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, Mask, announce, copy_into, mark, rule, scratch


@rule
def is_fighting(state: State) -> bool:
    """Whether the combat rules are in charge."""
    return state.combat.phase not in (Phase.READY, Phase.OVER)


@rule
def debtor(state: State, tables: Tables) -> int:
    """A seat that must draw or discard before anything else happens."""
    for seat in range(tables.players):
        if piles.chore(state.heroes[seat]) != piles.Chore.NONE:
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
        return CHANCE if tables.auto and automatic.answers(do) else top(state).seat
    if state.round == 0 or do == Do.REVEAL:
        return SET_UP
    return state.turn if do == Do.NOTHING else CHANCE


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if is_fighting(state):
        side = fight_flow.player(state.combat, state.heroes, tables.combat)
        neutrals.legal_in_fight(state, tables, side, mask)
        mask[actions.SURRENDER] = battles.may_surrender(state, tables, side)
        mark(mask, siege.targets(state, tables), actions.CHOOSE)
    elif debtor(state, tables) != NOBODY:
        fight_flow.allow_hand(state.heroes[debtor(state, tables)], actions.CARDS, mask)
    elif state.depth > 0:
        offer = scratch(Offer)
        questions.fill_offer(state, tables, top(state), offer)
        mask[PASS] = offer.may_pass
        for index in range(offer.count):
            mask[actions.CHOOSE + index] = True
        if pending(state) == Do.PREPARE:
            turn.allow_tokens(state, tables, top(state).seat, mask)
    else:
        turn.legal(state, tables, mask)


@rule
def _fight(state: State, tables: Tables, action: int, chance: Chance) -> None:
    side = fight_flow.player(state.combat, state.heroes, tables.combat)
    if action == actions.SURRENDER:
        battles.surrender(state, tables, side, chance)
        return
    if tables.auto and side != CHANCE:
        action = automatic.fight_action(state, tables, side)
    if action >= actions.CHOOSE:
        siege.attack(state.combat, tables, action - actions.CHOOSE, chance)
    else:
        fight_flow.apply(state.combat, state.heroes, tables.combat, actions.CARDS, action, chance)


@rule
def _resolve_top(state: State, tables: Tables, action: int, chance: Chance) -> None:
    """Take the top task off the agenda and carry it out. `action` answers it, if it is a question."""
    task = scratch(Task)
    copy_into(task, top(state))
    drop(state)
    if task.do < FIRST_CHANCE:
        steps.perform(state, tables, task, chance)
    elif task.do < FIRST_QUESTION:
        steps.resolve_chance(state, tables, task, chance)
    else:
        _answer(state, tables, task, action, chance)


@rule
def _answer(state: State, tables: Tables, task: Task, action: int, chance: Chance) -> None:
    offer = scratch(Offer)
    if action != PASS:
        questions.fill_offer(state, tables, task, offer)
    if offer.count == 0:
        questions.decline(state, tables, task, chance)
        return
    by_player = action >= actions.CHOOSE
    choice = offer.choices[action - actions.CHOOSE if by_player else automatic.answer(state, tables, task, offer)]
    if choice.more:
        copy_into(add(state, task.do, task.seat), task)
        top(state).page += 1
        return
    subject, qualifier = choice_numbers(choice)
    announce(chance, AdventureEvent.ANSWER, task.seat, task.do, subject, qualifier)
    questions.choose(state, tables, task, choice, chance)


@rule
def _goes_on_by_itself(state: State, tables: Tables) -> bool:
    """Whether the top task needs neither chance nor a decision."""
    if state.depth == 0 or state.ending != Ending.NONE or is_fighting(state) or debtor(state, tables) != NOBODY:
        return False
    task = top(state)
    return task.do < FIRST_CHANCE or (task.do >= FIRST_QUESTION and questions.is_idle(state, tables, task))


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if is_fighting(state):
        _fight(state, tables, action, chance)
    elif debtor(state, tables) != NOBODY:
        seat = debtor(state, tables)
        piles.do_chore(state.heroes[seat], tables.combat.catalogue, seat, action - actions.CARDS, chance)
    elif pending(state) == Do.PREPARE and action != PASS:
        turn.use_token(state, tables, top(state).seat, action, chance)
    elif state.depth > 0:
        _resolve_top(state, tables, action, chance)
    elif state.round == 0:
        set_up.begin(state, tables)
    else:
        turn.act(state, tables, action, chance)
    while _goes_on_by_itself(state, tables):
        _resolve_top(state, tables, PASS, chance)
    if state.ending != Ending.NONE:
        announce(chance, AdventureEvent.GAME_OVER, state.ending)


@rule
def resample(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    if tables.combat.secret_hands:
        piles.redeal(state.heroes[1 - seat], chance)


@rule
def choices_are_public(state: State, tables: Tables) -> bool:
    if not is_fighting(state):
        return FIRST_QUESTION <= pending(state) < FIRST_PRIVATE or debtor(state, tables) != NOBODY
    has_hero = fight_flow.player(state.combat, state.heroes, tables.combat) < state.combat.cards.heroes
    return not has_hero or fight_flow.choices_are_public(state.combat, state.heroes, tables.combat)
