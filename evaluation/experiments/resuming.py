"""Whether a run may carry on in a folder: only if all that plays is as it was."""

import json
from pathlib import Path
from typing import Any

from meeplegym.envs.io.errors import BadInput, validated
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.io.settings import first_difference
from meeplegym.envs.runtime.options import Options
from meeplegym.evaluation.matches.fingerprints import game_change
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.storage.plan import AgentRecord, MatchRecord, Plan
from meeplegym.evaluation.storage.store import read_plan

# Fingerprints are compared apart, because older results have none, and the rest follows from other keys.
_NOT_COMPARED: Any = {
    "game_class": True,
    "game_fingerprint": True,
    "changed_rules": True,
    "agents": {"__all__": {"fingerprint", "trained_under"}},
}


def _agent_today(was: AgentRecord, now: AgentRecord) -> AgentRecord:
    """An evaluation once gave every agent's name as its spec, an object's too."""
    spec = now.spec if was.spec == was.name else was.spec and redacted(was.spec)
    return was.model_copy(update={"name": redacted(was.name), "spec": spec})


def _as_written_today(record: MatchRecord, match: Match) -> MatchRecord:
    """A rule or an option that is newer than the results had its default in them."""
    game = match.game
    if (record.game, record.game_revision) != (game.name, game.revision):
        return record
    rules = validated(type(game.rules), record.rules, f"stored {game.name} rule")
    today: dict[str, Any] = {
        "rules": rules.model_dump(mode="json"),
        "options": validated(Options, record.options, "stored option").model_dump(),
        "agents": [*map(_agent_today, record.agents, match.record.agents)],
    }
    if record.position is not None and rules == game.rules:
        today["position"] = json.loads(game.to_json(game.from_json(record.position)))
    return record.model_copy(update=today)


def _compared(plan: Plan[Any], records: list[MatchRecord]) -> dict[str, Any]:
    matches = [one.model_dump(mode="json", exclude=_NOT_COMPARED) for one in records]
    return {"kind": plan.kind, "matches": matches, "design": plan.design.model_dump(mode="json")}


def _edit(was: MatchRecord, now: MatchRecord) -> str | None:
    if part := game_change(was.game_fingerprint, now.game_fingerprint):
        return f"{now.game} has changed in {part}"
    for before, after in zip(was.agents, now.agents, strict=True):
        if before.fingerprint not in (None, after.fingerprint):
            return f"the agent {after.name} has changed in its code, its options or its weights"
    return None


def continued(folder: Path, plan: Plan[Any], matches: list[Match]) -> Plan[Any]:
    """The plan to carry on with."""
    before = read_plan(folder)
    records = [*map(_as_written_today, before.matches, matches), *before.matches[len(matches) :]]
    if difference := first_difference(_compared(before, records), _compared(plan, plan.matches)):
        raise BadInput(f"the results in {folder} have {difference}: resume with the same settings, or start afresh")
    for edit in filter(None, map(_edit, records, plan.matches)):
        raise BadInput(f"{edit} since the results in {folder} were made: undo the change, or start afresh")
    if plan.episodes < before.episodes:
        raise BadInput(f"the results in {folder} are for {before.episodes:,} episodes: resume with as many or more")
    return plan.model_copy(update={"block": before.block})
