"""From a posting's text to the columns of a job."""

from datetime import datetime

from records.kinds import Raw, Values


def read_job(raw: Raw, as_of: datetime) -> Values:
    return {"salary_text": raw.get("salary"), "tags": raw.get("tags", []), "skills": []}
