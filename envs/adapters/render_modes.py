"""Gymnasium's render modes, for every adapter."""

import warnings
from collections.abc import Callable
from typing import Any

from meeplegym.envs.io.errors import match_name
from meeplegym.envs.runtime.view import View

RENDER_MODES = ("ansi", "rgb_array", "human")
FRAMES_PER_SECOND = 2
_WINDOW = "meeplegym"


def metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": FRAMES_PER_SECOND}


def checked(mode: str | None) -> str | None:
    return None if mode is None else match_name(mode, RENDER_MODES, "render mode")


def render(mode: str | None, view: Callable[[], View]) -> Any:
    if mode == "human":
        _show(view())
    elif mode is not None:
        return view().text if mode == "ansi" else view().picture.rgb()
    return None


def _show(view: View) -> None:
    """In a window, which all environments share; as text where no window can open."""
    from matplotlib import pyplot
    from matplotlib.backends.registry import BackendFilter, backend_registry

    windowless = backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)  # type: ignore[no-untyped-call]
    if pyplot.get_backend().lower() in windowless:
        warnings.warn('no window can open here, so "human" prints text; "rgb_array" needs no display', stacklevel=4)
        print(view.text, end="\n\n")
        return
    picture = view.picture
    size = None if pyplot.fignum_exists(_WINDOW) else (picture.width / 100, picture.height / 100)
    figure = pyplot.figure(_WINDOW, size, clear=True)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.imshow(picture.rgb())
    pyplot.pause(1 / FRAMES_PER_SECOND)
