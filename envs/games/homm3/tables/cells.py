"""The kinds of cell that the data files share."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from meeplegym.envs.kit import BadInput, fold, match_name

DATA = Path(__file__).parents[1] / "data"
FACTIONS = ("castle", "dungeon", "necropolis", "stronghold", "rampart")
LONGEST_NAME = 40


def listable(name: str) -> str:
    """Armies, heroes and decks are written as lists of names, in which "none" is an empty place."""
    if re.search(r"[,;:]", name) or not name.isprintable() or fold(name) in ("", "none"):
        raise BadInput(f"{name!r} cannot be listed: a name is one line without , ; or :, and is not 'none'")
    return name


def as_word(name: str) -> str:
    return "_".join(name.lower().split())


def listed(text: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,;\n]", text) if entry.strip()]


def amount_in(text: str, least: int, most: int, keyword: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", text) or not least <= int(text) <= most or int(text) == 0:
        allowed = f"from {least} to {most}{', but not 0' * (least < 0)}" if least < most else most
        raise BadInput(f"the amount of {keyword} is {allowed}, not {text!r}")
    return int(text)


FactionName = Annotated[str, AfterValidator(lambda name: match_name(name, FACTIONS, "faction"))]
Name = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(listable)]
