from argparse import ArgumentParser
from typing import Any

from config.demo.running import remove_demo, run_demo
from crawler.crawling import summarise
from records import command
from records.errors import UserError


class Command(command.Command):
    help = "Crawl a few invented sites, served on this machine, to fill the pages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="delete the demo's sites and records")

    def handle(self, *, remove: bool, **options: Any) -> None:
        if remove:
            self.stderr.write(f"Removed {remove_demo():,} demo records.")
            return
        runs = run_demo()
        self.stderr.write(summarise(runs))
        if any(run.problem for run in runs):
            raise UserError("The demo's sites could not all be read.")
        self.stderr.write("Run `serve` to search them, and `demo --remove` to delete them.")
