import os
import signal
import sys
from argparse import ArgumentParser
from typing import Any

import waitress
from django.conf import settings

from config import environment, first_account
from config.background import Background
from config.middleware import hosts
from records import command
from records.errors import UserError

THREADS = 8
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Command(command.Command):
    help = "Serve the pages, the admin and the API, and run scheduled crawls."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if not 0 < port < 65536:
            raise UserError("--port must be from 1 to 65535.")
        shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        is_named = bool(environment.text("GLEANERY_URL"))
        address = settings.SITE_URL if is_named else f"http://{shown}:{port}"
        if host not in LOOPBACK and not is_named:
            settings.ALLOWED_HOSTS = hosts.on_the_network(host)
        # For the links in digests and alerts, which the background process writes.
        settings.SITE_URL = os.environ["GLEANERY_URL"] = address
        # Importing it checks the settings.
        from config.wsgi import application

        try:
            server = waitress.create_server(
                application,
                host=host,
                port=port,
                threads=THREADS,
                connection_limit=400,
                ident="Gleanery",
                # config.middleware.tls_proxy decides whom to believe.
                clear_untrusted_proxy_headers=False,
            )
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.") from None
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        # With a broker, `celery worker` and `celery beat` run by themselves.
        background = None if settings.HAS_BROKER else Background()
        try:
            self.stderr.write(f"Gleanery is at {address}/ with its data in {settings.HOME}. Ctrl-C stops it.")
            if first_account.is_needed():
                self.stdout.write(f"Create the admin account: {address}{first_account.link_path()}")
                self.stdout.flush()
            server.run()
        finally:
            if background:
                background.stop()
