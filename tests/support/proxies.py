"""Real proxies on loopback, which reach nothing but loopback."""

import socket
import socketserver
import threading
from base64 import b64encode

from tests.support.web import Reply, relay


def http_proxy(web, site, account=None):
    """It forwards to one test server, whose log marks such requests with Via."""

    def forward(request):
        if account and request.headers["Proxy-Authorization"] != f"Basic {b64encode(account.encode()).decode()}":
            return Reply(status=407)
        request.headers["Via"] = "proxy"
        return site.answer(request)

    return web.serve({"*": forward})


class Socks5(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, web, account):
        super().__init__(("127.0.0.1", 0), _Socks5Handler)
        self.account, self.names, self.port = account, [], self.server_address[1]
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        web.callback(self.server_close)
        web.callback(self.shutdown)


class _Socks5Handler(socketserver.StreamRequestHandler):
    def counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def handle(self):
        self.rfile.read(1), self.counted()
        self.wfile.write(b"\5\2")
        self.rfile.read(1)
        is_known = (self.counted() + b":" + self.counted()).decode() == self.server.account
        self.wfile.write(b"\1\0" if is_known else b"\1\1")
        if is_known:
            by_name = self.rfile.read(4)[3] == 3
            self.server.names.append(self.counted().decode() if by_name else socket.inet_ntoa(self.rfile.read(4)))
            with socket.create_connection(("127.0.0.1", int.from_bytes(self.rfile.read(2)))) as far:
                self.wfile.write(b"\5\0\0\1" + bytes(6))
                relay(self.connection, far)
