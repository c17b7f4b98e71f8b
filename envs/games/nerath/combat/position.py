"""Positions that read well: one flat object, with each army as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.nerath.combat.state import Combat
from meeplegym.envs.games.nerath.parameters.notation import army_text, read_army
from meeplegym.envs.games.nerath.tables.troops import Army, army_of, listed
from meeplegym.envs.kit import BadInput, Names, Record, positions

_COMBAT_KEYS = [name for name in Combat._shapes_ if name not in ("armies", "boons")]


def write(state: Record, names: Names, armies: Mapping[str, Army], derived: Sequence[str]) -> dict[str, Any]:
    written = positions.write(state, names)
    flat = written | written.get("combat", {}) | {key: army_text(listed(army)) for key, army in armies.items()}
    return {key: value for key, value in flat.items() if value and key not in ("combat", "armies", "boons", *derived)}


def respelled(
    written: Mapping[str, Any], kind: type[Record], armies: Sequence[str], derived: Sequence[str]
) -> dict[str, Any]:
    keys = dict.fromkeys(key for key in (*kind._shapes_, *_COMBAT_KEYS, *armies) if key not in ("combat", *derived))
    return positions.keyed(written, keys, "state")


def nested(given: Mapping[str, Any], armies: Sequence[str]) -> dict[str, Any]:
    """All but the armies, in the shape of the state."""
    combat = {key: value for key, value in given.items() if key in _COMBAT_KEYS}
    return {key: value for key, value in given.items() if key not in (*combat, *armies)} | {"combat": combat}


def army(given: Mapping[str, Any], key: str) -> Army:
    try:
        return army_of(read_army(given.get(key, "")))
    except BadInput as error:
        raise BadInput(f"state.{key}: {error}") from None
