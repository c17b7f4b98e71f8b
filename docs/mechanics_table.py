"""The figures that `python benchmarks/mechanics` has measured, as a game's page shows them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from meeplegym.envs.io.files import read_json

Table = tuple[Sequence[str], list[Sequence[str]]]


def meets_target(row: Mapping[str, Any]) -> bool:
    least, most = row["target"]
    return (least is None or row["value"] >= least) and (most is None or row["value"] <= most)


def _target(row: Mapping[str, Any]) -> str:
    least, most = row["target"]
    if least is None and most is None:
        return ""
    band = f"at most {most:g}" if least is None else f"at least {least:g}" if most is None else f"{least:g} to {most:g}"
    return band + ("" if meets_target(row) else ": **missed**")


def table_of(rows: Mapping[str, Mapping[str, Any]]) -> Table:
    def measured(row: Mapping[str, Any]) -> str:
        return f"{row['value']:.1f} ({row['interval'][0]:.1f} to {row['interval'][1]:.1f})"

    header = "Figure", "Percent or points (95% interval)", "Target", "Played by", "Games"
    return header, [
        (name, measured(row), _target(row), row["method"], f"{row['episodes']:,}") for name, row in rows.items()
    ]


def stored_table(game: str) -> Table:
    return table_of(read_json(Path(__file__).parent / "mechanics" / f"{game}.json")["rows"])
