from django.db import models

from crawler.models.run import Run
from crawler.models.site import Site


class Page(models.Model):
    """An address on a site. Those of records stay from run to run, and those of lists last for one run."""

    class State(models.IntegerChoices):
        QUEUED = 0
        CLAIMED = 1
        DONE = 2
        FAILED = 3
        # Ruled out by the recipe's words.
        SKIPPED = 4
        # Its record was closed by the crawler.
        CLOSED = 5

    site = models.ForeignKey(Site, models.CASCADE, db_index=False)
    key = models.BigIntegerField()
    url = models.TextField()
    is_detail = models.BooleanField()
    state = models.SmallIntegerField(choices=State)
    lease = models.BigIntegerField(null=True)
    # For a list, its cursor; for a record's page, what the list said of the record.
    data = models.JSONField()
    # The runs that first found it and that last asked for it, 0 for none.
    found_in = models.BigIntegerField()
    asked_in = models.BigIntegerField(default=0)
    record = models.BigIntegerField(null=True)
    copy = models.BigIntegerField(null=True)
    # The headers that make the next request for it conditional.
    validators = models.JSONField(null=True)
    # Why the last visit failed, how many in a row failed or found more to come, and when the next is due.
    reason = models.CharField(max_length=20, null=True)
    visits = models.IntegerField(default=0)
    due_at = models.DateTimeField(null=True)
    # Full crawls in a row that did not find it in the lists.
    missed = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "key"], name="each_address_once")]
        indexes = [
            models.Index(fields=["site", "state", "is_detail", "asked_in", "id"], name="next_to_fetch"),
            models.Index(fields=["record"], condition=models.Q(record__isnull=False), name="page_of_record"),
        ]


class Sighting(models.Model):
    """One of a run's lists showed this record."""

    run = models.ForeignKey(Run, models.CASCADE, db_index=False)
    key = models.BigIntegerField()
    chain = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["run", "key"], name="seen_in_run")]


class Copy(models.Model):
    """A page as it was fetched."""

    site = models.ForeignKey(Site, models.CASCADE)
    url = models.TextField()
    content_type = models.TextField()
    encoding = models.CharField(max_length=30, blank=True)
    is_detail = models.BooleanField()
    fetched_at = models.DateTimeField()
    # Zstandard.
    body = models.BinaryField()


class Lease(models.Model):
    """A worker's hold on a run, and its share of the run's requests."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="leases")
    worker = models.CharField(max_length=32)
    slots = models.IntegerField(default=0)
    # The site's hosts, and whether this worker must have them to itself in order to keep their pace.
    hosts = models.JSONField()
    exclusive = models.BooleanField()
    expires_at = models.DateTimeField()


class Host(models.Model):
    """Carries a host's pace from one worker or run to the next."""

    name = models.TextField(primary_key=True)
    next_at = models.DateTimeField()
