"""What the printed mechanics are worth, and how hard each preset is.

    python benchmarks/mechanics [--split SPLIT] [--scale X] [--workers N] [--only TEXT] [GAME ...]

On the test split at full scale it rewrites docs/mechanics, from which `make docs` makes each game's table. The exit
status is 1 if an estimate misses its target.
"""

import argparse
import dataclasses
import importlib
import json
import sys
from pathlib import Path

from rows import Row, Table

from meeplegym.cli.common import print_table
from meeplegym.envs.io.errors import match_name
from meeplegym.envs.io.files import read_json, write_atomically
from meeplegym.envs.runtime.registry import game_class

HERE = Path(__file__).parent
DOCS = HERE.parent.parent / "docs"
sys.path.append(str(DOCS))
from mechanics_table import meets_target, table_of  # noqa: E402


def all_rows() -> list[Row]:
    modules = sorted(path.stem for path in HERE.glob("[!_]*.py") if path.stem != "rows")
    return [row for module in modules for row in importlib.import_module(module).ROWS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--split", default="test")
    parser.add_argument("--scale", type=float, default=1.0, help="of the episodes")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--only", default="", help="the rows whose figure has this text; the others are kept")
    given, rows, missed = parser.parse_intermixed_args(), all_rows(), False
    known = list(dict.fromkeys(row.game for row in rows))
    for game in [match_name(name, known, "game") for name in given.games] or known:
        table, own = Table(game, given.split, given.scale, given.workers, {}), [row for row in rows if row.game == game]
        measured = {
            row.figure: {"target": row.target, **dataclasses.asdict(row.measure(table))}
            for row in own
            if given.only.lower() in row.figure.lower()
        }
        print_table(game, *table_of(measured))
        missed |= not all(map(meets_target, measured.values()))
        if (given.split, given.scale) == ("test", 1.0):
            path, revision = DOCS / "mechanics" / f"{game}.json", game_class(game).revision
            before = read_json(path) if path.exists() else {}
            measured = (before["rows"] if before.get("revision") == revision else {}) | measured
            kept = {row.figure: measured[row.figure] for row in own if row.figure in measured}
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, json.dumps({"revision": revision, "rows": kept}, indent=1) + "\n")
    sys.exit(missed)


if __name__ == "__main__":
    main()
