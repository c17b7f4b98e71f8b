"""What training asks of another machine."""

from collections.abc import Mapping

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.matches.fingerprints import game_change, game_fingerprint


def check_node(fingerprint: Mapping[str, str], game: Model) -> None:
    """That this node plays the game as the sender does. A user's own code was sent, so it is not compared."""
    now = {part: one for part, one in game_fingerprint(game).items() if part != "code"}
    if part := game_change(fingerprint, now):
        raise BadInput(f"a node's game differs in {part}: install the same meeplegym on every node")
