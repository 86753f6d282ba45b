"""From a letter's text to its columns."""

from datetime import datetime
from itertools import zip_longest

from records.dates import read_date
from records.kinds import Raw, Values


def read_letter(raw: Raw, as_of: datetime) -> Values:
    agencies, texts = list(raw.get("agency", [])), list(raw.get("reply", []))
    dates = [read_date(text, as_of) for text in raw.get("replied_at", [])]
    if len(texts) > 1 and len(texts) not in (len(agencies), len(dates)):
        # The selector matched paragraphs rather than replies, so there is no telling who wrote which.
        agencies, dates, texts = agencies[:1], dates[:1], ["\n".join(texts)]
    # An agency alone is where the letter was sent, not an answer.
    count = len(texts) or sum(date is not None for date in dates[:1])
    return {
        "replies": [
            {"agency": agency, "replied_at": date and date.isoformat(), "text": text}
            for agency, date, text in zip_longest(agencies[:count], dates[:count], texts)
        ],
        "agency": agencies[0] if agencies else None,
        "replied_at": dates[0] if dates else None,
        "reply": "\n".join(texts) or None,
    }
