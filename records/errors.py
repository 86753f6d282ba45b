class UserError(Exception):
    """A mistake that the user can mend. The message names the cause, and is shown with no traceback."""


class Rejected(UserError):
    """One row or page cannot become a record. The others go on."""
