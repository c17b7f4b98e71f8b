"""A game rebuilt from its actions and draws, with what each seat was told along the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler.records import dtype_of, point
from meeplegym.envs.core.chance import EVERYONE, Entry
from meeplegym.envs.core.game import CHANCE, NO_ACTION, OVER
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.render.picture import Picture
from meeplegym.envs.runtime import forward
from meeplegym.envs.runtime.model import Model, State, _forced
from meeplegym.envs.runtime.slots import JOURNAL_LENGTH
from meeplegym.envs.runtime.view import RawEvent, View


def starting_state(model: Model, position: State | None) -> State:
    """The position, or else the state before set-up."""
    state: State = np.zeros(1, model.loaded.dtype)[0] if position is None else position
    return state


def apply_scripted(
    model: Model, state: State, action: int, draws: Sequence[int], journal: NDArray[np.void] | None = None
) -> tuple[State, int]:
    """The state after an action that is known to be legal, and how many entries it wrote in the journal."""
    batch, chance = model._copy(state), _forced(draws)
    if journal is not None:
        point(chance, journal=journal)
    model.loaded.drive(forward.steps, batch.view(np.uint8), np.array([action]), chance)
    if chance.drawn < chance.scripted:
        raise BadInput(f"{chance.scripted} draws were recorded, and the rules make {chance.drawn}")
    return batch[0], chance.written


@dataclass(frozen=True)
class Step:
    """One decision or chance event, and where it led."""

    seat: int  # or CHANCE
    action: int
    forced: bool
    draws: Sequence[int]
    told: Sequence[tuple[int, RawEvent]]  # each event, after its audience
    state: State
    next_mover: int
    drawable: bool

    def seen_by(self, seat: int) -> list[RawEvent]:
        return [event for audience, event in self.told if audience in (EVERYONE, seat)]


def _mover_text(mover: int) -> str:
    return "chance" if mover == CHANCE else f"seat {mover}"


class Playback:
    """`steps[n]` is move n, and `steps[0]` is the start."""

    def __init__(self, model: Model, position: State | None = None) -> None:
        self.model = model
        start = starting_state(model, position)
        mover = model.player(start)
        self.steps = [Step(CHANCE, NO_ACTION, True, (), (), start, mover, mover != CHANCE)]
        self._journal = np.zeros(JOURNAL_LENGTH, dtype_of(Entry))

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    def play(self, seat: int, action: int, draws: Sequence[int]) -> None:
        """Add a move, or say why the rules do not allow it."""
        model, before, choices = self.model, self.steps[-1], 1
        if before.next_mover == OVER:
            raise BadInput("the game is already over")
        if before.next_mover != seat:
            raise BadInput(f"{_mover_text(before.next_mover)} is to move, not {_mover_text(seat)}")
        if seat != CHANCE:
            legal = np.flatnonzero(model.mask(before.state)).tolist()
            if action not in legal:
                raise BadInput(f"action {action} is not legal for seat {seat}")
            choices = len(legal)
        try:
            state, written = apply_scripted(model, before.state, action, draws, self._journal)
        except (ValueError, IndexError) as error:
            raise BadInput(f"the rules cannot make the draws {list(draws)} here ({error})") from None
        entries = zip(*(self._journal[name][:written].tolist() for name in ("kind", "audience", "values")), strict=True)
        told = [(audience, (kind, values)) for kind, audience, values in entries if kind >= 0]
        mover = model.player(state)
        drawable = mover != CHANCE or (model.loaded.game.animated and before.drawable)
        self.steps.append(Step(seat, action, choices == 1, draws, told, state, mover, drawable))

    def view(self, number: int, seat: int) -> View:
        """A seat's view after a move, with the events since its last real choice."""
        return self._view(number, seat, number)

    def picture(self, number: int, seat: int) -> Picture:
        """As the view's, except that a choice which told of nothing leaves the last moves on show."""
        told = next((earlier for earlier in range(number, 0, -1) if self.steps[earlier].seen_by(seat)), 0)
        return self._view(number, seat, told).picture

    def _view(self, number: int, seat: int, first: int) -> View:
        while first > 0 and (self.steps[first].seat != seat or self.steps[first].forced):
            first -= 1
        events = [event for step in self.steps[first : number + 1] for event in step.seen_by(seat)]
        row = self.model._copy(self.steps[number].state).view(np.uint8)
        return View(self.model, row, seat, lambda: np.random.default_rng(number), events)

    def moments(self, seat: int) -> list[int]:
        """The moves after which the seat has something new to look at."""
        found, news = [], True
        for number, step in enumerate(self.steps):
            news = news or step.seat == seat or bool(step.seen_by(seat))
            if step.drawable and (news or number == self.last):
                found.append(number)
                news = False
        return found

    def action_name(self, number: int) -> str:
        before = self.model.loaded.record(self.steps[number - 1].state)
        return self.model.loaded.game.describe_action(before, self.steps[number].action).name

    def seen_lines(self, number: int, seat: int) -> list[str]:
        """What a seat was told of a move. Another seat's action is left out, because its name may be a secret."""
        return [self.model.loaded.game.describe_event(*event).text for event in self.steps[number].seen_by(seat)]

    def log(self, numbers: range, seat: int | None = None) -> Iterator[str]:
        """These moves as a seat saw them, or else with everybody's secrets."""
        for number in numbers:
            step = self.steps[number]
            if seat is None:
                lines = [
                    self.model.loaded.game.describe_event(*event).text
                    + f" (told to seat {audience})" * (audience != EVERYONE)
                    for audience, event in step.told
                ]
            else:
                lines = self.seen_lines(number, seat)
            head = _mover_text(step.seat)
            if step.seat != CHANCE and seat in (None, step.seat):
                head += f": {self.action_name(number)}" + " (forced)" * step.forced
            elif not lines and (seat is not None or not step.draws):
                continue
            if seat is None and step.draws and not lines:
                head += f", draws {' '.join(map(str, step.draws))}"
            yield f"{number:4}. {head}"
            yield from (f"        {line}" for line in lines)
