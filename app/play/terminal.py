"""Playing by numbered menu."""

from collections.abc import Iterable
from contextlib import suppress

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import new_file
from meeplegym.play import advice
from meeplegym.play.choices import offered
from meeplegym.play.table import HUMAN, Table

_COMMANDS = ("hint", "undo", "rules", "save", "quit")
_HELP = "Give a move's number or name, or: hint [AGENT], undo, rules, save FILE, quit."
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


def _print_log(table: Table, since: int) -> None:
    for line in table.log(since):
        print(f"  {line}")


def _menu_line(number: int, move: Data, figure: str = "") -> str:
    return f"{number:4}. {move.name}{figure}" + f" | {move.detail}" * bool(move.detail)


def _before_last_choice(table: Table, seats: Iterable[int]) -> int:
    return max((number - 1 for seat in seats for number in advice.choices_of(table.playback, seat)), default=0)


def _hand_over(table: Table) -> None:
    print(_CLEAR, end="")
    _print_log(table, _before_last_choice(table, range(table.model.num_players)))
    input(f"{table.status()} Press Enter when only they can see it. ")
    table.uncover()
    _print_log(table, _before_last_choice(table, [table.viewer]))


def _catch_up(table: Table, since: int) -> None:
    while not (table.covered and table.awaits_human):
        _print_log(table, since)
        if table.over or table.awaits_human:
            return
        since = table.shown
        table.advance()


def _show(table: Table) -> None:
    if table.covered:
        _hand_over(table)
    view = table.view()
    print(f"\n{table.model.loaded.game.text(view._record, view.seat)}\n\n{table.status()}")
    for number, action in enumerate(table.legal(), 1):
        print(_menu_line(number, offered(action)))


def _figure(move: Data) -> str:
    if "chance" in move:
        return f": {advice.percent(move)}"
    return "" if move.get("rating") is None else f": rated {move.rating:.4g}"


def _hint(table: Table, spec: str) -> None:
    menu, view, agent = [action.id for action in table.legal()], table.view_to_hint(), table.adviser(spec)
    print("Thinking. Ctrl-C cancels.", flush=True)
    try:
        found = advice.hint(view, agent)
    except KeyboardInterrupt:
        print("\nCancelled.")
        return
    print(found.caption)
    for move in found.moves:
        print(_menu_line(menu.index(move.id) + 1, move, _figure(move)))


def _save(table: Table, path: str) -> None:
    if not path:
        raise BadInput("name the file, as in: save game.json")
    with new_file(path) as file:
        file.write(table.replay().to_json().encode())
    print(f"Saved {path}.")


def _move(table: Table, typed: str) -> None:
    legal, since = table.legal(), table.shown
    if legal and typed.isdecimal():
        if len(typed) > 9 or not 1 <= int(typed) <= len(legal):
            raise BadInput(f"give a number from 1 to {len(legal)}")
        typed = legal[int(typed) - 1].name
    table.act(typed)
    _catch_up(table, since)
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
    with suppress(EOFError):
        _catch_up(table, 0)
        _show(table)
        for note in table.notes:
            print(note)
        if HUMAN not in table.names:
            return
        print(_HELP)
        while True:
            try:
                if not _obey(table, input("> ").strip()):
                    return
            except BadInput as error:
                print(f"error: {error}")
