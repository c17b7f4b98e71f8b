"""One HTML page that needs no other file, and runs no script."""

import base64
import html
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.secrets import redacted
from meeplegym.evaluation.reports import kinds, plots, tables
from meeplegym.evaluation.reports.blunders import picture_of
from meeplegym.evaluation.reports.tables import Table
from meeplegym.evaluation.results import Results

Curves = Mapping[str, Sequence[Sequence[Data]]]
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_BLUE, _ORANGE = "49 130 189", "230 110 20"  # told apart with any colour vision
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1e21; background: white; max-width: 72rem; margin: 2rem auto;
  padding: 0 1rem; }
h2 { margin: 2.5rem 0 0; border-bottom: 2px solid #1c1e21; }
h3 { margin: 1.8rem 0 .4rem; }
p, small, summary { color: #4a4f57; }
img { max-width: 100%; display: block; margin: 1rem 0; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #d9dce1; text-align: left; vertical-align: top; }
thead th { border-bottom-color: #1c1e21; vertical-align: bottom; }
td { white-space: pre-line; }
td small { white-space: nowrap; }
.heat td { text-align: center; border: 2px solid white; }
.heat td small { display: block; color: inherit; }
.heat thead th + th { text-align: center; }
"""


def escape(text: str) -> str:
    """The results of a release that stored keys in agents' names must not pass them on."""
    return html.escape(redacted(text))


def _cell(text: str, shade: float | None) -> str:
    value, bracket, interval = text.partition(" (")
    content = f"{escape(value)} <small>({escape(interval)}</small>" if bracket and " to " in interval else escape(text)
    if shade is None:
        return f"<td>{content}</td>"
    return f'<td style="background: rgb({_BLUE if shade > 0 else _ORANGE} / {0.65 * abs(shade):.2f})">{content}</td>'


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in table.header)
    rows = [
        f'<tr><th scope="row">{escape(cells[0])}</th>'
        + "".join(_cell(text, table.shades.get((row, column))) for column, text in enumerate(cells[1:], 1))
        + "</tr>"
        for row, cells in enumerate(table.rows)
    ]
    note, kind = f"<p>{escape(table.note)}</p>" if table.note else "", ' class="heat"' if table.shades else ""
    body = f"<table{kind}><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    return f'<h3>{escape(table.title)}</h3><div class="wide">{body}</div>{note}'


def _picture(svg: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'


def _ranking(entries: Sequence[Data], name: str, axis: str) -> Iterator[str]:
    if shown := [entry for entry in entries if name in entry]:
        yield _picture(plots.interval_plot(shown, name, axis, percent=name == "iqm"), f"Each agent's {axis}")


def _curves(curves: Curves) -> Iterator[str]:
    if curves:
        yield "<h3>Learning curves</h3>" + _picture(plots.learning_curves(curves), "Win rate against training steps")


def _tournament(summary: Data) -> Iterator[str]:
    yield from map(_table, tables.overall_tables(summary))
    yield from _ranking(summary.overall, "iqm", "interquartile mean score")
    for game in summary.games:
        standings, *others = map(_table, tables.game_tables(game))
        yield standings
        yield from _ranking(
            game.agents, *(("mean_return", "mean return") if game.cooperative else ("elo", "Elo rating"))
        )
        yield from others
    yield from map(_table, tables.closing_tables(summary))


def _sweep_curves(summary: Data) -> Curves:
    curves = defaultdict(list)
    for cell in summary.cells:
        if cell.get("curve"):
            name = ", ".join(f"{axis}={value}" for axis, value in cell.settings.items() if axis.lower() != "seed")
            curves[name or "each seed"].append(cell.curve)
    return curves


def _plots(kind: str, summary: Data) -> Iterator[str]:
    if kind == "balance":
        for target in summary.targets:
            yield _picture(plots.trial_plot(summary, target), f"Each trial's {target.measure} against its values")
    elif kind == "worth":
        for table in dict.fromkeys(piece.table for piece in summary.pieces):
            if shown := [one for one in summary.pieces if one.table == table and "effect" in one]:
                drawn = plots.interval_plot(shown, "effect", f"{table}: effect on the win rate", percent=True)
                yield _picture(drawn, f"The effect of each of the {table}")
    elif kind == "exploit":
        yield from _curves({summary.response.name: [summary.response.curve]} if summary.response.curve else {})


def _blunders(regret: Data | None) -> Iterator[str]:
    for number, blunder in enumerate(regret.blunders if regret else (), 1):
        moves = f"It played {blunder.played}, which lost {blunder.loss:.3f} against {blunder.best}."
        drawn, name = picture_of(blunder), f"blunder-{number}.json"
        position = base64.b64encode(json.dumps(blunder.position, indent=2).encode()).decode()
        yield f"<h3>Blunder {number}, in episode {blunder.episode_index}</h3><p>{escape(moves)}</p>"
        yield _picture(drawn, moves) if drawn else f"<pre>{escape(blunder.text)}</pre>"
        command = escape(f"meeplegym play {blunder.position.get('game')} --position {name}")
        link = f'<a download="{name}" href="data:application/json;base64,{position}">Save the position</a>'
        yield f"<p>{link} for <code>{command}</code></p>"


def _provenance(results: Results) -> str:
    rows = {}
    for match in results.matches:
        varied = {name.rpartition(".")[2] for name in match.labels}
        stated = {name: value for name, value in match.rules.items() if name not in varied} | match.options
        settings = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in stated.items())
        rows[match.game, settings] = [match.game, str(match.game_revision), settings]
        rows |= {
            (one.name, one.spec or ""): [one.name, str(one.revision or ""), one.spec or ""] for one in match.agents
        }
    title = f"Played with meeplegym {results.summary.meeplegym}"
    table = _table(Table(title, ["game or agent", "revision", "settings"], list(rows.values())))
    return f"<details><summary>Rules and revisions</summary>{table}</details>"


def _section(results: Results) -> Iterator[str]:
    kind, summary = results.kind, results.summary
    yield f"<h2>{escape(kinds.heading(kind, summary))}</h2><p>{escape(kinds.subheading(summary))}</p>"
    if kind == "sweep":
        yield from _curves(_sweep_curves(summary))
    yield from _tournament(summary) if kind == "tournament" else map(_table, kinds.tables(kind, summary))
    yield from _plots(kind, summary)
    yield from _blunders(summary.get("regret"))
    yield _provenance(results)


def page(title: str, results: Sequence[Results], runs: Curves) -> str:
    parts = [part for one in results for part in _section(one)]
    if runs:
        parts += ["<h2>Training</h2>", *_curves(runs)]
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
    )
    body = "\n".join([f"<h1>{escape(title)}</h1>", *parts])
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
