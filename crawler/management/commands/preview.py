from argparse import ArgumentParser
from typing import Any

import orjson

from crawler.discover.previewing import Preview, preview
from crawler.discover.sites import Found, as_kind, explore, try_recipe
from crawler.discover.working_out import NothingFound
from crawler.recipe import builtin
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.files import to_toml
from crawler.recipe.secrets import masked
from crawler.recipe.table import RecipeError
from crawler.sites import find_recipe
from records import command
from records.kinds import Kind, get_kind

_WIDTH = 100


class Command(command.Command):
    help = "Show what an address or a recipe gives, and store nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", metavar="URL|recipe.toml|SITE")
        parser.add_argument("--kind", help="what a URL lists: job, letter or article (default: a guess)")
        parser.add_argument("--render", action="store_true", help="read a URL in a browser, for pages a script draws")
        parser.add_argument("--json", action="store_true", help="print one object with `recipe` and `records`")

    def handle(self, *, target: str, kind: str | None, render: bool, json: bool, **options: Any) -> None:
        try:
            found = _find(target, get_kind(kind) if kind else None, render)
        except NothingFound as why:
            recipe, shown = "", Preview(problems=[f"{why} Try --render." if why.is_shell else str(why)])
        else:
            recipe, shown = to_toml(masked(found.data)), preview(compile_recipe(found.data), found.sample)
            shown.problems += found.notes
        if json:
            self.stdout.write(
                orjson.dumps({"recipe": recipe, "records": [each.record for each in shown.records]}).decode()
            )
        elif recipe:
            # As comments, so that the output can be saved as a recipe file.
            self.stdout.write(
                "\n".join([*(f"# {command.terminal_safe(line)}".rstrip() for line in _lines(shown)), recipe])
            )
        for line in (*shown.problems, f"Records: {len(shown.records):,}. Nothing was stored."):
            self.stderr.write(command.terminal_safe(line))


def _find(target: str, kind: Kind | None, render: bool) -> Found:
    if "://" in target and target.partition(":")[0] not in builtin.catalogue():
        return explore(target, kind, given={"render": True} if render else {}, one_page=True)
    try:
        data = find_recipe(target)
        compile_recipe(data)
    except RecipeError as error:
        raise RecipeError(target, str(error)) from None
    return try_recipe(as_kind(data, kind))


def _lines(shown: Preview) -> list[str]:
    lines = []
    for number, record in enumerate((each.record for each in shown.records), 1):
        lines.append(f"{number}. {record['title'] or ''}")
        for name, value in record.items():
            if name not in ("title", "source") and value not in (None, [], {}):
                text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
                lines.append(f"   {name}: {text if name == 'url' or len(text) <= _WIDTH else text[:_WIDTH] + '…'}")
    return [*lines, ""]
