"""Shortcuts that many tests use."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def position(game, state):
    return {"format": "meeplegym.position", "version": 1, "game": game, "state": state}


def written(game, state):
    """A state's position, as plain data."""
    return json.loads(game.to_json(state))["state"]


def names(game, state):
    return {action.name for action in game.view(state).legal}


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
