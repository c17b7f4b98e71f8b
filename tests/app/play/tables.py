"""A browser table that is served from this process."""

import http.client
import json
import threading
from contextlib import contextmanager

import meeplegym
from meeplegym.play.room import Room
from meeplegym.play.server import ADDRESS, listen, make_server
from meeplegym.play.table import Table
from tests.support import position


def new_table(game, rules=None, **seating):
    return Table(meeplegym.load_game(game, **rules or {}), **{"seed": 0} | seating)


def connect_four(*rows, **seating):
    """A table whose board has these rows at its foot."""
    start = meeplegym.load_game("ConnectFour").from_json(
        position("ConnectFour", {"rows": ["......."] * (6 - len(rows)) + [*rows]})
    )
    return new_table("ConnectFour", position=start, **seating)


def settled(table):
    """The table, once a person is to move or the game is over."""
    while not (table.over or table.awaits_human):
        table.advance(burst=True)
    return table


class Served:
    def __init__(self, room, port):
        self.room, self.port, self.url = room, port, f"http://{ADDRESS}:{port}/"

    def request(self, path, body=None, headers=None):
        connection = http.client.HTTPConnection(ADDRESS, self.port)
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Content-Type": "application/json"} | (headers or {})
        connection.request("GET" if body is None else "POST", f"/api/{path}", sent, headers)
        response = connection.getresponse()
        answer = json.loads(response.read())
        connection.close()
        return response.status, answer

    def state(self):
        return self.request("state")[1]

    def send(self, path, **fields):
        status, answer = self.request(path, {"version": self.state()["version"], **fields})
        assert status == 200, answer
        return answer

    def outcome(self, path, **fields):
        """Of a hint or a review."""
        self.send(path, **fields)
        self.room._job.thread.join()
        return self.request("job")[1]["job"]


@contextmanager
def serving(table, agents=()):
    room = Room(table, agents)
    server = make_server(room)
    listener = listen(0)
    served = Served(room, listener.getsockname()[1])
    threading.Thread(target=server.run, args=[[listener]]).start()
    try:
        yield served
    finally:
        server.should_exit = True  # it sleeps for up to 0.2 s on its way out, and then closes the listener
