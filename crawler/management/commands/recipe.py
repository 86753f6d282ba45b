from argparse import ArgumentParser
from typing import Any

from crawler.models import Site
from crawler.recipe import builtin, files
from crawler.recipe.secrets import masked
from records import command
from records.errors import UserError


class Command(command.Command):
    help = "List the recipes, or print a site's or a built-in one as TOML. Passwords and tokens are hidden."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", metavar="NAME")

    def handle(self, *, name: str | None, **options: Any) -> None:
        if name is None:
            rows = [(site.name, site.kind, site.health) for site in Site.objects.all()]
            for each in builtin.catalogue().values():
                usage = f", as in {each.name}:{each.example}" if each.example else ""
                rows.append((each.name, each.data["kind"], f"built in: {each.title}{usage}"))
            for row in rows:
                self.stdout.write("{:28} {:8} {}".format(*row))
        elif site := Site.objects.filter(name=name).first():
            self.stdout.write(files.to_toml(masked(site.data)))
        elif data := builtin.named(name):
            self.stdout.write(files.to_toml(data))
        else:
            raise UserError(f"No site or built-in recipe is called {name!r}. `recipe` with no name lists them.")
