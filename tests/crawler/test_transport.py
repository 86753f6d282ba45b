import psutil

from crawler.fetch.messages import Request
from crawler.fetch.transport import Transport


def test_closing_hangs_up_at_once(web):
    server, transport = web.serve({"/": "hello"}), Transport()

    def connected():
        return [each for each in psutil.Process().net_connections() if each.raddr[1:] == (server.server_port,)]

    transport.intranet = True
    transport.send(Request(f"{server.origin}/"), {})
    assert connected()
    transport.close()
    assert not connected()
