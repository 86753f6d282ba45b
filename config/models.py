"""What the machines of one installation share, beside its data."""

from django.db import models


class Shared(models.Model):
    """A value that the first machine chooses, and the others take over. See `config.sharing`."""

    name = models.CharField(max_length=30, primary_key=True)
    value = models.TextField()


class FileChunk(models.Model):
    """A piece of an uploaded file. See `config.storage`."""

    name = models.CharField(max_length=255, db_index=True)
    data = models.BinaryField()


class Heartbeat(models.Model):
    """A Celery worker's last sign of life. See `config.status`."""

    name = models.CharField(max_length=255, primary_key=True)
    slots = models.IntegerField()
    # The names of the tasks that it is running.
    tasks = models.JSONField()
    time_zone = models.CharField(max_length=100)
    seen_at = models.DateTimeField()
    # When it started or last took a message, which shows that beat and the broker work.
    served_at = models.DateTimeField()
