"""What every summary says about how its games were played."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import find_name
from meeplegym.evaluation.storage.plan import FailedEpisode, MatchRecord

_EXAMPLE_ERRORS, _LONGEST_RULE = 5, 60


def setting_of(match: MatchRecord) -> Data:
    """A match's record, in the words of an evaluation's summary."""
    opponent = match.agents[1].name if len(match.agents) > 1 else None
    return Data(game=match.game, rules=match.rules, agent=match.agents[0].name, opponent=opponent, seed=match.seed)


def listed_rules(rules: Mapping[str, Any]) -> str:
    texts = {name: one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for name, one in rules.items()}
    return ", ".join(f"{name}={one[:_LONGEST_RULE]}{'...' * (len(one) > _LONGEST_RULE)}" for name, one in texts.items())


def notes_on(matches: Sequence[MatchRecord]) -> list[str]:
    """The rules that are not the defaults, a sweep's axes apart, and each policy that plays away from its training."""
    notes = []
    for match in matches:
        varied = {name.rpartition(".")[2] for name in match.labels if name.startswith("grid.")}
        if match.labels.get("without") or match.labels.get("version") == "answer":  # the tables say what differs
            continue
        if "part" in match.labels:  # the suite's own positions bring their rules
            varied = set(match.changed_rules)
        if changed := {name: value for name, value in match.changed_rules.items() if not find_name(name, varied)}:
            notes.append(f"{match.labels.get('event', match.game)} is played with {listed_rules(changed)}.")
        if drawn := match.options.get("vary"):
            notes.append(f"Each episode draws from {listed_rules(drawn) if isinstance(drawn, Mapping) else drawn}.")
        for agent in (one for one in match.agents if one.trained_under):
            had = listed_rules(agent.trained_under)
            notes.append(f"{agent.name} plays away from its training at {match.game}, which had {had}.")
    return list(dict.fromkeys(notes))


def error_causes(failures: Sequence[FailedEpisode]) -> list[Data]:
    counts = Counter((one.agent, one.error) for one in failures)
    tracebacks = {(one.agent, one.error): one.traceback for one in reversed(failures)}
    commonest = sorted(counts, key=lambda cause: (-counts[cause], str(cause)))[:_EXAMPLE_ERRORS]
    return [Data(agent=one[0], error=one[1], episodes=counts[one], traceback=tracebacks[one]) for one in commonest]
