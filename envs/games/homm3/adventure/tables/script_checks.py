"""How scripts must fit together: those that the rules name exist, and each comes to an end within the agenda's room."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.tables.scripts import SCRIPTS, STORY, Library, Source, library, sources
from meeplegym.envs.games.homm3.bank.tables import DIFFICULTIES
from meeplegym.envs.kit import Mistake, Pack, fold

MOST_WAITING, MOST_IN_ALL = 10, 40  # of one script's steps, with those of the scripts that it leads to
_NEEDED_PARAGRAPHS = ("1", "2", "3", "4", "8", "13", "23")


def _leads_to(task: Task) -> list[int]:
    return [task.script] if task.do in (Do.RUN, Do.ROLL) else [task.if_won, task.if_lost] * (task.do == Do.BET)


def _steps(scripts: Library, number: int) -> list[Task]:
    script = scripts.table.scripts[number]
    return [script.steps[place] for place in range(script.length)]


def _stages(scripts: Library, number: int, steps: list[Task]) -> list[list[int]]:
    """For each step, and then for the choice, the scripts that it can lead to. `trades` may go round again."""
    script = scripts.table.scripts[number]
    if steps and steps[-1].do == Do.RUN and steps[-1].script == script.parent:
        steps = steps[:-1] if scripts.table.scripts[script.parent].optional else steps
    return [*map(_leads_to, steps), *[list(range(number + 1, number + 1 + script.choices))] * bool(script.choices)]


def _course_mistakes(scripts: Library, found: list[Source]) -> Iterator[Mistake]:
    owners = [found[0], *(source for source in found for _ in range(1 + len(source.row.choices)))]  # by number
    steps = {number: _steps(scripts, number) for number in range(1, len(owners))}
    stages = {number: _stages(scripts, number, steps[number]) for number in steps}
    for number in stages:
        for step in (one for one in steps[number] if one.do == Do.ROLL):
            faces = range(step.script + 1, step.script + 1 + scripts.table.scripts[step.script].choices)
            if not faces or scripts.table.scripts[step.script].optional:
                message = f"it rolls {scripts.labels[step.script]!r}, but a die has choices and is not optional"
                yield Mistake(owners[number].table, owners[number].key, None, message)
    graph = {number: [other for stage in ahead for other in stage] for number, ahead in stages.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        loop = [owners[number] for number in error.args[1]]
        names = ", ".join(dict.fromkeys(source.name for source in reversed(loop)))
        yield Mistake(loop[0].table, loop[0].key, None, f"it leads back to itself, and might never end: {names}")
        return
    waiting: dict[int, int] = {}
    in_all: dict[int, int] = {}
    for number in order:
        ahead = stages[number]
        deepest = (len(ahead) - at + max(map(waiting.__getitem__, stage), default=0) for at, stage in enumerate(ahead))
        waiting[number] = max(deepest, default=1) - 1
        in_all[number] = sum(1 + max(map(in_all.__getitem__, stage), default=0) for stage in ahead)
        if waiting[number] >= MOST_WAITING or in_all[number] > MOST_IN_ALL:
            message = f"with the scripts that it runs, it passes the limit of {MOST_IN_ALL} steps in all, or that of "
            yield Mistake(owners[number].table, owners[number].key, None, f"{message}{MOST_WAITING} waiting at once")
            return


def _name_mistakes(pack: Pack, found: list[Source]) -> Iterator[Mistake]:
    taken = {"none": "the lack of a script"}
    for source in found:
        name = fold(f"paragraph_{source.name}" if source.name.isdigit() else source.name)
        if name in taken or set(name) & set(".:;"):
            reason = f"it is that of {taken[name]}" if name in taken else "it has . : or ; in it"
            yield Mistake(source.table, source.key, None, f"{source.name!r} cannot name a script, since {reason}")
        taken[name] = f"{source.key!r} in {source.table.file}"
    for table, needed in ((SCRIPTS, pack.content.built_in[SCRIPTS]), (STORY, _NEEDED_PARAGRAPHS)):
        for name in (one for one in needed if one not in pack[table]):
            yield Mistake(table, None, None, f"the rules use {name!r}: it can be changed or emptied, but not removed")


def script_mistakes(pack: Pack) -> Iterator[Mistake]:
    found = sources(pack, 1)
    mistakes = list(_name_mistakes(pack, found))
    yield from mistakes
    for stacks in range(1, len(DIFFICULTIES) + 1):
        scripts = library(pack, stacks)
        yield from scripts.mistakes
        if not mistakes and not scripts.mistakes:
            yield from _course_mistakes(scripts, found)
