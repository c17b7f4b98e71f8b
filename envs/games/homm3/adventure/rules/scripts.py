"""Following a script of scripts.toml or story.toml: its steps, and then one of its choices."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice, top
from meeplegym.envs.games.homm3.adventure.rules.players import can_pay
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.scripts import NO_SCRIPT
from meeplegym.envs.kit import Chance, announce, copy_into, rule


@rule
def add_steps(state: State, tables: Tables, seat: int, number: int) -> None:
    script = tables.scripts.scripts[number]
    if script.choices > 0:
        add(state, Do.CHOICE, seat).script = number
    for index in range(script.length - 1, -1, -1):
        copy_into(add(state, Do.NOTHING, seat), script.steps[index])
        top(state).seat = seat


@rule
def run(state: State, tables: Tables, seat: int, number: int, chance: Chance) -> None:
    if tables.scripts.scripts[number].parent == NO_SCRIPT:  # a choice was announced as it was made
        announce(chance, AdventureEvent.RUN, seat, number)
    add_steps(state, tables, seat, number)


@rule
def offer_choices(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    script, keywords = tables.scripts.scripts[task.script], state.story.keywords
    offer.may_pass = script.optional
    for number in range(task.script + 1, task.script + 1 + script.choices):
        choice = tables.scripts.scripts[number]
        noted = choice.needs_keyword == 0 or keywords[choice.needs_keyword - 1]
        barred = choice.unless_keyword > 0 and keywords[choice.unless_keyword - 1]
        if noted and not barred and can_pay(state.players[task.seat], choice.needs):
            new_choice(offer).script = number
