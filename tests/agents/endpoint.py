"""A chat endpoint on loopback, which answers as each test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "made-up-key-0123456789"


def legal_names(request):
    prompt = next(one["content"] for one in reversed(request["messages"]) if "Legal actions:" in one["content"])
    lines = prompt.rpartition("Legal actions:\n")[2].partition("\n\n")[0].splitlines()
    return [line.partition(" | ")[0].strip() for line in lines]


def first_move(request):
    return f"Thinking.\nAction: **{legal_names(request)[0]}**"


class Endpoint(ThreadingHTTPServer):
    """`answer(request)` gives a reply, a reply and its finish reason, or a status and an error's message."""

    request_queue_size, daemon_threads = 128, True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests = first_move, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, *_):
        """A client that was killed, or that timed out, leaves a broken pipe."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        given = self.headers["Authorization"].removeprefix("Bearer ")
        answer = self.server.answer(request) if given == KEY else (401, f"Incorrect API key provided: {given}")
        first, second = answer if isinstance(answer, tuple) else (answer, "stop")
        if isinstance(first, int):
            status, body = first, {"error": {"message": second}}
        else:
            choice = {"index": 0, "message": {"role": "assistant", "content": first}, "finish_reason": second}
            status, body = 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
