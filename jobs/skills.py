"""Brings stored jobs in line with the dictionary of skills, after an edit."""

from django.db import transaction

from jobs.kind import KIND
from jobs.models import Job, SkillDictionary
from records import bulk, outbox
from records.models import Counter


def apply_dictionary(count: int = 1000) -> bool:
    """Do the next jobs, newest first. Returns whether there was anything to do."""
    pending = SkillDictionary.objects.filter(stale_below__gt=0)
    if not pending.exists():
        return False
    with transaction.atomic():
        Counter.take(KIND.name, 0)
        if not (dictionary := pending.select_for_update().first()):
            return False
        jobs = Job.objects.filter(id__lt=dictionary.stale_below).order_by("-id")
        rows = bulk.values(jobs[:count], ("id", "group", "title", "tags", "description", "skills"))
        before = [row["skills"] for row in rows]
        Job.derive(rows)
        changed = [row for row, skills in zip(rows, before, strict=True) if row["skills"] != skills]
        bulk.update(Job, [{"id": row["id"], "skills": row["skills"]} for row in changed])
        outbox.mark(KIND, (row["group"] for row in changed))
        pending.update(stale_below=rows[-1]["id"] if len(rows) == count else 0)
    return True
