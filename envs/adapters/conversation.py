"""What the text environments share: their options, their space, and the asking again."""

import string
from typing import Any, Literal

import gymnasium as gym
from pydantic import BaseModel, ConfigDict, Field

from meeplegym.envs.adapters.common import NO_MOVE
from meeplegym.envs.io.errors import BadInput, validated
from meeplegym.envs.runtime import prompts
from meeplegym.envs.runtime.replies import MOST_CHARACTERS, Unreadable, read_move
from meeplegym.envs.runtime.view import View


class TextOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    reasks: int = Field(
        prompts.DEFAULT_REASKS, ge=0, le=100, description="More tries after a reply that names no one legal action."
    )
    instructions: Literal["always", "first"] = Field(
        "always",
        description="Which of a seat's prompts begin with the rules; `first` suits a trainer that keeps history.",
    )


class AnyText(gym.spaces.Text):
    """Holds every string, where Gymnasium's own holds only those of a listed alphabet. It samples short ones."""

    def __init__(self) -> None:
        super().__init__(MOST_CHARACTERS, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return super().sample((16, None) if mask is None and probability is None else mask, probability)


class Conversation:
    """The prompts of one game, and what is owed to a seat whose last reply could not be played."""

    def __init__(self, env: Any, options: dict[str, Any]) -> None:
        self._options = validated(TextOptions, options, "text option")
        self._strict = env._batch.options.illegal == "raise"
        self.begin()

    def begin(self) -> None:
        self._instructed: set[int] = set()
        self._tries, self._complaint = 0, ""

    def prompt(self, view: View) -> str:
        rules = self._options.instructions == "always" or view.seat not in self._instructed
        parts = [prompts.instructions(view.game, view.seat)] * rules + [view.text]
        return "\n\n".join([*parts, *[self._complaint] * bool(self._complaint and view.legal)])

    def answer(self, reply: str, view: View) -> object | None:
        """The action to play, `NO_MOVE` once the tries are used up, or None if the seat is to be asked again."""
        action: object = NO_MOVE
        try:
            action = read_move(reply, view).id
        except Unreadable as error:
            if self._tries < self._options.reasks:
                self._instructed.add(view.seat)
                self._tries, self._complaint = self._tries + 1, prompts.complaint(str(error))
                return None
            if self._strict:
                raise BadInput(f"no legal action after {self._tries + 1} replies: {error}") from None
        self._instructed.add(view.seat)
        self._tries, self._complaint = 0, ""
        return action
