"""Gymnasium's render modes, for every adapter."""

from collections.abc import Callable
from typing import Any

from meeplegym.envs.core.errors import match_name
from meeplegym.envs.core.view import View

RENDER_MODES = ("ansi", "human")


def metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 2}


def checked(mode: str | None) -> str | None:
    return None if mode is None else match_name(mode, RENDER_MODES, "render mode")


def render(mode: str | None, view: Callable[[], View]) -> Any:
    if mode == "human":
        print(view().text, end="\n\n")
    return view().text if mode == "ansi" else None
