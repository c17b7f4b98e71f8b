"""Positions that read well: one flat object, with each army as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.nerath.combat.state import Combat
from meeplegym.envs.games.nerath.parameters.notation import army_text, read_army
from meeplegym.envs.games.nerath.tables.troops import Army, army_of, listed
from meeplegym.envs.kit import Names, Pack, Record, StateT, positions

_COMBAT_KEYS = [name for name in Combat._shapes_ if name not in ("armies", "boons")]


def write(
    state: Record, names: Names, pack: Pack, armies: Mapping[str, Army], derived: Sequence[str]
) -> dict[str, Any]:
    written = positions.write(state, names)
    flat = written | written.get("combat", {}) | {key: army_text(listed(army), pack) for key, army in armies.items()}
    return {key: value for key, value in flat.items() if value and key not in ("combat", "armies", "boons", *derived)}


def respelled(
    written: Mapping[str, Any], kind: type[Record], armies: Sequence[str], derived: Sequence[str]
) -> dict[str, Any]:
    keys = dict.fromkeys(key for key in (*kind._shapes_, *_COMBAT_KEYS, *armies) if key not in ("combat", *derived))
    return positions.keyed(written, keys, "state")


def read(kind: type[StateT], given: Mapping[str, Any], names: Names, armies: Sequence[str]) -> StateT:
    """All but the armies."""
    combat = {key: value for key, value in given.items() if key in _COMBAT_KEYS}
    rest = {key: value for key, value in given.items() if key not in (*combat, *armies)}
    return positions.read(kind, rest | {"combat": positions.read(Combat, combat, names)}, names)


def army(given: Mapping[str, Any], key: str, pack: Pack) -> Army:
    with positions.noting(f"state.{key}"):
        return army_of(read_army(given.get(key, ""), pack))
    return Army()
