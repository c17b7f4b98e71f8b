"""Rewrites the docs' generated tables from the code: `make docs`, or `python docs/generate.py PAGE...`.

A page marks a table with `<!-- generated: KIND [GAME] -->` and `<!-- end -->`. KIND is parameters, observation, actions
or mechanics for a game; options; agent and an agent's name; leaderboard and a table's name; or a function that returns
a header and rows, as `module:function` or `tables/file.py:function`.
"""

import re
import runpy
import sys
from pathlib import Path

from meeplegym import description
from meeplegym.agents.specs import built_in_agent
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.registry import load_model
from meeplegym.envs.runtime.sources import import_object

DOCS = Path(__file__).parent
_MARKED = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def _table(kind: str, name: str = "") -> description.Table:
    place, _, function = kind.partition(":")
    if place.endswith(".py"):  # run and not imported, because the benchmarks have modules of the same names
        return runpy.run_path(str(DOCS / place))[function]()
    if function:
        return import_object(kind)()
    if kind == "mechanics":
        return import_object(f"{DOCS / 'mechanics_table.py'}:stored_table")(name)
    if kind == "leaderboard":
        return import_object(f"{DOCS / 'leaderboard_tables.py'}:{name}")()
    if kind in ("options", "agent"):
        model = Options if kind == "options" else built_in_agent(name).options_type
        return description.parameter_table(description.parameters(model))
    return description.tables(description.describe(load_model(name)))[kind]


def _markdown(marked: re.Match[str]) -> str:
    header, rows = _table(*marked[2].split())
    lines = [header, ["---"] * len(header), *([str(cell).replace("|", r"\|") for cell in row] for row in rows)]
    return marked[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines) + marked[3]


def regenerated(page: Path) -> str:
    return _MARKED.sub(_markdown, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:]) if sys.argv[1:] else DOCS.rglob("*.md"):
        page.write_text(regenerated(page), encoding="utf-8")
