from django.db import models


class Outbox(models.Model):
    """A group of copies whose document in the index is out of date."""

    kind = models.CharField(max_length=30)
    group = models.BigIntegerField()
    marked_at = models.DateTimeField()
