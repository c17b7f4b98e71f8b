"""A game's parameters, observation and actions, read from its code. `describe` and the docs' tables both use it."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from meeplegym.envs.core.data import Data
from meeplegym.envs.core.layout import Block
from meeplegym.envs.io.schemas import allowed_values, default_text
from meeplegym.envs.runtime.model import Model

Table = tuple[Sequence[str], list[Sequence[str]]]


def parameters(kind: type[BaseModel]) -> list[Data]:
    return [
        Data(
            name=name,
            default=schema.get("default"),
            allowed=allowed_values(schema),
            description=schema.get("description", ""),
        )
        for name, schema in kind.model_json_schema()["properties"].items()
    ]


def _block(block: Block) -> Data:
    span = Data(start=block.start, stop=block.start + block.size)
    return Data(
        name=block.name, **span, shape=list(block.shape), labels=list(block.labels), description=block.description
    )


def describe(model: Model) -> Data:
    game = model.loaded.game
    return Data(
        name=model.name,
        id=f"meeplegym/{model.name}-v0",
        summary=game.summary(),
        revision=model.revision,
        players=model.num_players,
        cooperative=model.cooperative,
        max_steps=game.max_steps,
        rules=model.rules.model_dump(mode="json"),
        rules_text=model.rules_text(),
        parameters=parameters(game.rules_type()),
        rewards=dict(game.rewards),
        statistics=[member.name.lower() for member in game.statistics or ()],
        mechanics=[member.name.lower() for member in game.mechanics or ()],
        observation_size=model.observation_layout.size,
        observation=[_block(block) for block in model.observation_layout.values()],
        num_actions=model.num_actions,
        actions=[_block(block) for block in model.action_layout.values()],
    )


def _folded(labels: Sequence[str]) -> str:
    """`phase.act, phase.over` as `phase (2)`, and a long run of numbers as its ends."""
    counts = Counter(label.partition(".")[0] for label in labels)
    if len(counts) > 2 and all(name.isdigit() for name in counts):
        return f"{labels[0]} to {labels[-1]}"
    return ", ".join(name if count == 1 else f"{name} ({count})" for name, count in counts.items())


def _span(block: Data) -> str:
    return str(block.start) if block.stop - block.start == 1 else f"{block.start}-{block.stop - 1}"


def parameter_table(listed: Sequence[Data]) -> Table:
    rows: list[Sequence[str]] = [(one.name, default_text(one.default), one.allowed, one.description) for one in listed]
    return ("Name", "Default", "Allowed", "Meaning"), rows


def tables(described: Data) -> dict[str, Table]:
    observation: list[Sequence[str]] = [
        (one.name, _span(one), " x ".join(map(str, one.shape)), one.description, _folded(one.labels))
        for one in described.observation
    ]
    actions: list[Sequence[str]] = [(one.name, _span(one), one.description) for one in described.actions]
    return {
        "parameters": parameter_table(described.parameters),
        "observation": (("Block", "Indexes", "Shape", "Meaning", "Values"), observation),
        "actions": (("Kind", "Ids", "Meaning"), actions),
    }
