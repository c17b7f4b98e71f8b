"""The tables of the commands' flags, and of the settings of experiments and of training."""

from collections.abc import Iterable

from pydantic import BaseModel

from meeplegym import description
from meeplegym.cli import app
from meeplegym.cli.flags import flags_of
from meeplegym.description import Table
from meeplegym.envs.core.data import Data
from meeplegym.evaluation.experiments.balance.balance import Balance
from meeplegym.evaluation.experiments.settings import Settings
from meeplegym.evaluation.workers.settings import WorkerSettings
from meeplegym.training.config import Config, Stage


def flags() -> Table:
    rows = [[f"`{name}`", " ".join(f"`{flag}`" for flag in known)] for name, known in flags_of(app).items()]
    return ["Command", "Flags"], rows


def _defaults(kind: type[Settings], names: Iterable[str]) -> Table:
    fields = {name: kind.model_fields[name] for name in names}
    return ["Name", "Default", "Meaning"], [
        [name, "" if field.default in (None, {}) else str(field.default).lower(), str(field.description)]
        for name, field in fields.items()
    ]


def lab() -> Table:
    names = [name for name in Settings.model_fields if name != "version"]
    return _defaults(Settings, sorted(names, key=lambda name: name in WorkerSettings.model_fields))


def balance() -> Table:
    return _defaults(Balance, ("tolerance", "trials", "episodes", "confirm"))


def training() -> Table:
    defaults = {name: field.default for name, field in Config.model_fields.items()}
    sections = {name: type(one) for name, one in defaults.items() if isinstance(one, BaseModel)} | {"curriculum": Stage}
    listed = [one for one in description.parameters(Config) if one.name not in sections]
    for name, section in sections.items():
        listed += [Data(one, name=f"{name}.{one.name}") for one in description.parameters(section)]
    return description.parameter_table(listed)
