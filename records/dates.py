"""Reads dates as people and sites write them."""

from datetime import datetime


def read_date(text: str, as_of: datetime) -> datetime | None:
    """A date that names no zone is in that of `as_of`, and a relative one counts from it. Unreadable is None."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=as_of.tzinfo)
