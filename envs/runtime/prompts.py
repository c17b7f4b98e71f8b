"""What a language model is told. The `llm` agent and the text environments say the same."""

from meeplegym.envs.runtime.model import Model

DEFAULT_REASKS = 2
_HOW_TO_ANSWER = (
    "At each of your decisions you are shown the position and your legal actions, one to a line. A move that is your "
    "only choice may be played for you. Anything after a | describes the action and is no part of its name. You may "
    "reason first. End your reply with one line of this form:"
    "\nAction: <the name of exactly one legal action>"
)


def instructions(game: Model, seat: int) -> str:
    """The rules come first and unchanged, so that a provider can cache them."""
    role = f"You are playing {game.name}" + (f" in seat {seat}" if game.num_players > 1 else "")
    return f"{game.rules_text()}\n\n{role}, and want to win. {_HOW_TO_ANSWER}"


def complaint(reason: str) -> str:
    return (
        f"No move was played: {reason}. Choose one of the legal actions, and end your reply with one line: "
        "Action: <its name>"
    )
