"""Code for the sites that a recipe alone cannot describe."""

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from crawler.extract.document import Document
from crawler.extract.fields import Fields
from crawler.extract.rows import Row
from crawler.fetch.messages import Request


class Plugin:
    """Subclass this and override what the site needs."""

    def request(self, request: Request) -> Request:
        """Change a request for a list or a record's page before it is sent. Several threads call this."""
        return request

    def rows(self, rows: list[Row], document: Document) -> list[Row]:
        """Change, drop or add to the rows that the recipe found on a list page."""
        return rows

    def fields(self, fields: Fields, document: Document) -> Fields:
        """Change a record's fields before they are read and stored."""
        return fields


def load_plugin(path: str) -> Plugin:
    """Raises ValueError. The package is checked first, since importing a module runs it."""
    if not any(path.startswith(f"{package}.") for package in settings.PLUGIN_PACKAGES):
        raise ValueError(_("%(path)s is in no package that GLEANERY_PLUGINS lists.") % {"path": path})
    try:
        found = import_string(path)
    except (ImportError, SyntaxError) as error:
        raise ValueError(f"{path}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Plugin)):
        raise ValueError(_("%(path)s is not a subclass of crawler.plugins.Plugin.") % {"path": path})
    return found()
