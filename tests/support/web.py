"""Real HTTP servers on loopback, which answer as a test tells them to."""

import contextlib
import json
import selectors
import socket
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        """The query string and the form together."""
        return dict(parse_qsl(urlsplit(self.target).query) + parse_qsl(self.body.decode("latin-1")))


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Seconds between two bytes of the body.
    drip: float = 0
    # Hang up halfway through the body.
    cut: bool = False


class Server(ThreadingHTTPServer):
    """`routes` maps a target or a path (or "*") to text, bytes, JSON data, a Reply, or a function giving one."""

    request_queue_size = 256

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.log, self.tls = routes, [], None
        self.origin = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def finish_request(self, request, client_address):
        with contextlib.suppress(OSError):
            secured = self.tls.wrap_socket(request, server_side=True) if self.tls else request
            with secured:
                super().finish_request(secured, client_address)

    @property
    def targets(self):
        """What was asked for, apart from robots.txt."""
        return [request.target for request in self.log if request.path != "/robots.txt"]

    def answer(self, request):
        self.log.append(request)
        found = next((self.routes[key] for key in (request.target, request.path, "*") if key in self.routes), None)
        found = found(request) if callable(found) else found
        if isinstance(found, dict | list):
            return Reply(json.dumps(found), headers={"Content-Type": "application/json"})
        return Reply(status=404) if found is None else found if isinstance(found, Reply) else Reply(found)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_CONNECT(self):
        """Any server will tunnel as a proxy does, to loopback only."""
        self.server.log.append(Request(self.command, self.path, self.headers, b""))
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as far:
            self.send_response(200)
            self.end_headers()
            relay(self.connection, far)
        self.close_connection = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(Request(self.command, self.path, self.headers, sent))
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        content_type = "text/html; charset=utf-8" if isinstance(reply.body, str) else "text/html"
        self.send_response(reply.status)
        for name, value in ({"Content-Type": content_type, "Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if reply.cut:
            body, self.close_connection = body[: len(body) // 2], True
        for piece in (bytes([byte]) for byte in body) if reply.drip else [body]:
            self.wfile.write(piece)
            time.sleep(reply.drip)

    do_POST = do_GET

    def log_message(self, *args):
        pass


def relay(one, other):
    with selectors.DefaultSelector() as selector, contextlib.suppress(OSError):
        selector.register(one, selectors.EVENT_READ, other)
        selector.register(other, selectors.EVENT_READ, one)
        while True:
            for key, _ in selector.select():
                if not (data := key.fileobj.recv(65536)):
                    return
                key.data.sendall(data)


class Web(contextlib.ExitStack):
    def serve(self, routes):
        server = self.enter_context(Server(routes))
        self.callback(server.shutdown)
        return server
