"""Playing by numbered menu."""

from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import new_file
from meeplegym.play.table import HUMAN, Table

_COMMANDS = ("hint", "undo", "rules", "save", "quit")
_HELP = "Give a move's number or name, or: hint [AGENT], undo, rules, save FILE, quit."


def _catch_up(table: Table, since: int) -> None:
    while True:
        for line in table.log(since):
            print(f"  {line}")
        if table.over or table.awaits_human:
            return
        since = table.shown
        table.advance()


def _show(table: Table) -> None:
    view = table.view()
    print(f"\n{table.model.loaded.game.text(view._record, view.seat)}\n\n{table.status()}")
    for number, action in enumerate(table.legal(), 1):
        print(f"{number:4}. {action.name}")


def _hint(table: Table, spec: str) -> None:
    menu = [action.id for action in table.legal()]
    for action, value in table.hint(spec or "heuristic"):
        print(f"{menu.index(action.id) + 1:4}. {action.name}" + ("" if value is None else f"  ({value:.4g})"))


def _save(table: Table, path: str) -> None:
    if not path:
        raise BadInput("name the file, as in: save game.json")
    with new_file(path) as file:
        file.write(table.replay().to_json().encode())
    print(f"Saved {path}.")


def _move(table: Table, typed: str) -> None:
    legal, since, viewer = table.legal(), table.shown, table.viewer
    if legal and typed.isdecimal():
        if len(typed) > 9 or not 1 <= int(typed) <= len(legal):
            raise BadInput(f"give a number from 1 to {len(legal)}")
        typed = legal[int(typed) - 1].name
    table.act(typed)
    _catch_up(table, since)
    if table.viewer != viewer:
        print(f"\nThe screen passes to seat {table.viewer}.")
    _show(table)


def _obey(table: Table, typed: str) -> bool:
    """Returns whether to go on."""
    word, _, rest = typed.partition(" ")
    named_move = find_name(typed, [action.name for action in table.legal()])
    command = None if named_move else next((one for one in _COMMANDS if word.lower() in (one, one[0])), None)
    if not typed or typed.lower() in ("?", "help"):
        print(_HELP)
    elif command == "hint":
        _hint(table, rest.strip())
    elif command == "undo":
        table.undo()
        _show(table)
    elif command == "rules":
        print(table.model.rules_text())
    elif command == "save":
        _save(table, rest.strip().strip("\"'"))
    elif command is None:
        _move(table, typed)
    return command != "quit"


def play_in_terminal(table: Table) -> None:
    seats = ", ".join(f"seat {seat}: {name}" for seat, name in enumerate(table.names))
    print(f"{table.model.name} ({seats})")
    _catch_up(table, 0)
    _show(table)
    if HUMAN not in table.names:
        return
    print(_HELP)
    while True:
        try:
            if not _obey(table, input("> ").strip()):
                return
        except BadInput as error:
            print(f"error: {error}")
        except EOFError:
            return
