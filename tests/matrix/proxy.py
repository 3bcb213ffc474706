"""A proxy between the daemon and Synapse, for faults that a healthy Synapse can't produce."""

import http.client
import json
import re
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from typing import NamedTuple
from urllib.parse import unquote

from tests.servers.process import free_port, wait_for


class Request(NamedTuple):
    line: str
    body: bytes
    at: float


class Fault:
    """For requests that match. With no status, they are held until it is lifted."""

    def __init__(self, pattern, status=None, body=None, headers=None, *, delivers=False):
        self.pattern, self.status, self.headers = pattern, status, headers or {}
        self.body = b"<h1>Trouble</h1>" if body is None else json.dumps(body).encode()
        self.delivers = delivers  # Synapse gets the request, and only its answer is held
        self.hits, self.lifted = [], threading.Event()

    def await_hits(self, count=1):
        wait_for(lambda: len(self.hits) >= count, f"{count} requests like {self.pattern!r}")

    def lift(self):
        self.lifted.set()


class HttpProxy(ThreadingHTTPServer):
    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", free_port()), _Handler)
        self.url, self.upstream_port = f"http://127.0.0.1:{self.server_port}", upstream_port
        self.requests, self.faults = [], []
        self.rewrite = lambda forward, path, body: forward(path, body)  # see models.py
        self.ages = {}  # by event id, how many seconds earlier it is to seem to have been sent
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, *arguments, **options):
        self.faults.append(Fault(*arguments, **options))
        return self.faults[-1]

    def seen(self, pattern):
        return [request for request in self.requests if re.search(pattern, request.line)]

    def close(self):
        for fault in self.faults:
            fault.lift()
        self.shutdown()
        self.socket.close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(f"{self.command} {unquote(self.path)}", body, monotonic())
        self.server.requests.append(request)
        faults = (one for one in self.server.faults if not one.lifted.is_set())
        fault = next((one for one in faults if re.search(one.pattern, request.line)), None)
        with suppress(OSError, http.client.HTTPException):
            if fault is None:
                self._answer(*self._forward(body))
                return
            if fault.delivers:
                self._forward(body)
            fault.hits.append(request)
            if fault.status:
                self._answer(fault.status, fault.headers, fault.body)
            else:
                fault.lifted.wait()  # and then the link just closes

    do_PUT = do_POST = do_GET  # noqa: N815

    def _forward(self, body):
        status, answer = self.server.rewrite(self._ask_synapse, self.path, body)
        return status, {}, json.dumps(answer).encode()

    def _ask_synapse(self, path, body=b""):
        headers = dict(self.headers) | {"Content-Length": len(body)}
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.upstream_port)) as link:
            link.request(self.command, path, body, headers)
            response = link.getresponse()
            return response.status, json.loads(response.read(), object_hook=self._aged)

    def _aged(self, value):
        if "origin_server_ts" in value:
            value["origin_server_ts"] -= self.server.ages.get(value.get("event_id"), 0) * 1_000
        return value

    def _answer(self, status, headers, body):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
