from django.utils.translation import gettext as _

from records.errors import UserError


class BadParameter(UserError):
    """The message starts with the parameter's name."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name}: {problem}")
        self.name = name


class Unavailable(UserError):
    """The engine cannot answer now. Nothing is lost: the index catches up by itself."""


class NoIndex(Unavailable):
    """The index is missing, damaged, or was made for other fields, and has to be built."""

    def __init__(self) -> None:
        super().__init__(_("The search index is being rebuilt. Try again shortly."))
